//! Run Defilade scenarios from the command line.
