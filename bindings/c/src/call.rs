//! What every call shares: its error, and its arguments' way across.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use hitstop_facade::records::Code;
use hitstop_facade::{Digest, Error, Result};

/// It goes up whenever a struct or a function changes.
pub const ABI_VERSION: u32 = 1;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
    static TEXT: RefCell<Option<CString>> = RefCell::default();
}

/// Bytes that belong to the library.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Bytes {
    /// The first of them.
    pub data: *const u8,
    /// How many there are.
    pub length: usize,
}

/// A BLAKE3 hash, or a public key.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Hash {
    /// Its bytes.
    pub bytes: [u8; 32],
    /// The same as 64 hexadecimal digits, and a null.
    pub text: [c_char; 65],
}

/// The ABI version that the library was built with, which must be the header's.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_abi_version() -> u32 {
    ABI_VERSION
}

/// The message of this thread's last failure. It lasts until the next, and is never null.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a call, so that neither an error nor a panic leaves it.
pub(crate) fn call(body: impl FnOnce() -> Result<()>) -> Code {
    // A match that a panic has interrupted is poisoned, and so is never seen half changed.
    let result = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
        Err(Error::new(Code::Panic, format!("the library panicked: {cause}")))
    });
    let Err(error) = result else { return Code::Ok };
    // A thread that is ending has nowhere to keep it, and still gets the code.
    let _ = MESSAGE.try_with(|message| message.replace(c_string(&error.to_string())));
    error.code()
}

/// Writes what `make` gives through a pointer, which is checked first.
pub(crate) fn give<T>(out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Result<T>) -> Code {
    call(|| {
        out.ok_or_else(|| null("the pointer for the result"))?.write(make()?);
        Ok(())
    })
}

/// Gives a string or null, which lasts until this thread is given another.
pub(crate) fn give_text(
    out: Option<&mut MaybeUninit<*const c_char>>,
    make: impl FnOnce() -> Result<Option<String>>,
) -> Code {
    give(out, || {
        TEXT.set(make()?.as_deref().map(c_string));
        Ok(TEXT.with_borrow(|kept| kept.as_deref().map_or(ptr::null(), CStr::as_ptr)))
    })
}

pub(crate) fn null(what: &str) -> Error {
    Error::new(Code::Argument, format!("{what} is null"))
}

/// # Safety
/// Unless it is null, `first` points to `count` values that stay as they are during `'a`.
pub(crate) unsafe fn slice<'a, T>(first: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    } else if first.is_null() {
        return Err(null(what));
    } else if !first.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::new(Code::Argument, format!("{what} is misaligned or too long")));
    }
    // SAFETY: it is aligned, not null and not too long, and the caller answers for the rest.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// # Safety
/// Unless it is null, `first` points to a string that ends in a null and stays as it is during `'a`.
pub(crate) unsafe fn text<'a>(first: *const c_char, what: &str) -> Result<&'a str> {
    if first.is_null() {
        return Err(null(what));
    }
    // SAFETY: it is not null, and the caller answers for the rest.
    let text = unsafe { CStr::from_ptr(first) }.to_str();
    text.map_err(|_| Error::new(Code::Argument, format!("{what} is not UTF-8")))
}

/// # Safety
/// As for [`text`].
pub(crate) unsafe fn text_or_null<'a>(first: *const c_char, what: &str) -> Result<Option<&'a str>> {
    // SAFETY: the caller answers for it.
    (!first.is_null()).then(|| unsafe { text(first, what) }).transpose()
}

/// A null inside would cut the text short, so it is spelt out.
fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// Keeps strings for as long as C may point at them.
#[derive(Default)]
pub(crate) struct Texts(Vec<CString>);

impl Texts {
    pub(crate) fn keep(&mut self, text: &str) -> *const c_char {
        self.0.push(c_string(text));
        self.0[self.0.len() - 1].as_ptr()
    }
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), length: bytes.len() }
    }
}

impl From<Digest> for Hash {
    fn from(digest: Digest) -> Self {
        let bytes = *digest.as_bytes();
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        let mut text = [0; 65];
        for (place, digit) in text.iter_mut().zip(digits) {
            *place = b"0123456789abcdef"[usize::from(digit)] as c_char;
        }
        Self { bytes, text }
    }
}
