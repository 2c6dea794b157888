//! The server as its users meet it, on loopback.

mod client;
mod command;
mod http;
mod refusals;
mod rooms;
mod turn;
