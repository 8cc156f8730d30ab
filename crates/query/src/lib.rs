//! Recipes that combine influence layers into tactical answers.
