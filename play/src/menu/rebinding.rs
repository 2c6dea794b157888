//! Asking for one seat's keys, one after another.

use macroquad::prelude::KeyCode;

use crate::input::{Layout, Seat};

pub(super) struct Rebinding {
    pub(super) seat: Seat,
    /// The name of each direction and button.
    pub(super) actions: Vec<String>,
    pub(super) layout: Layout,
    /// Why the last key was not taken.
    pub(super) complaint: Option<String>,
}

impl Rebinding {
    pub(super) fn new(seat: Seat, buttons: &[String]) -> Self {
        let directions = ["Up", "Left", "Down", "Right"].map(String::from);
        let buttons = buttons.iter().map(|name| format!("Button {name}"));
        let actions = directions.into_iter().chain(buttons).collect();
        Self { seat, actions, layout: Layout::default(), complaint: None }
    }

    /// Returns the keys, once there is one for every action.
    pub(super) fn press(&mut self, key: KeyCode) -> Option<Layout> {
        self.complaint = self.layout.push(key).err();
        (self.layout.keys().len() == self.actions.len()).then(|| self.layout.clone())
    }
}
