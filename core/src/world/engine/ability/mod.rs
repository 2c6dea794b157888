//! The life of an ability.

mod grant;
mod run;
