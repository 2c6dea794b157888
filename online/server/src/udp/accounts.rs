//! Who may use the TURN relay.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use rtc_turn::crypto::{HashAlgorithm, RTCCryptoProvider};
use rtc_turn::server::Authenticator;

use crate::hub::lock;
use crate::ice::Login;
use crate::rooms::Badge;

/// One account for each member, for as long as it is in its room.
pub(crate) struct Accounts {
    pub(super) crypto: Arc<dyn RTCCryptoProvider>,
    open: Mutex<HashMap<String, Arc<Account>>>,
    last_asked: Mutex<Option<Arc<Account>>>,
}

pub(super) struct Account {
    pub(super) login: Login,
    pub(super) badge: Badge,
}

impl Accounts {
    pub(crate) fn new(crypto: Arc<dyn RTCCryptoProvider>) -> Self {
        Self { crypto, open: Mutex::default(), last_asked: Mutex::default() }
    }

    /// Returns the user name by which to close it.
    pub(crate) fn open(&self, login: Login, badge: Badge) -> String {
        let username = login.username.clone();
        lock(&self.open).insert(username.clone(), Arc::new(Account { login, badge }));
        username
    }

    pub(crate) fn close(&self, username: &str) {
        lock(&self.open).remove(username);
    }

    pub(super) fn is_open(&self, account: &Account) -> bool {
        lock(&self.open).contains_key(&account.login.username)
    }

    /// Whose request the library has just checked. It does not say who asks for an allocation, but
    /// it looks up that one key while it handles that one datagram.
    pub(super) fn take_last_asked(&self) -> Option<Arc<Account>> {
        lock(&self.last_asked).take()
    }
}

impl Authenticator for Accounts {
    fn credential_key(&self, username: &str, realm: &str) -> Option<Vec<u8>> {
        let account = lock(&self.open).get(username).cloned();
        lock(&self.last_asked).clone_from(&account);
        let credentials = format!("{username}:{realm}:{}", account?.login.password);
        self.crypto.crypto().hash(HashAlgorithm::Md5, credentials.as_bytes()).ok()
    }

    /// A permission opens nothing, since datagrams only ever go to another allocation.
    fn allow_peer(&self, _username: &str, _peer: SocketAddr) -> bool {
        true
    }
}
