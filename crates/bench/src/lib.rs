//! Races Defilade against the specialist at each job.
