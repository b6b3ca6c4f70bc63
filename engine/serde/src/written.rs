//! What a term leaves out of a value, as far as this process has seen it written.
//!
//! A term has its fields by position and its name in snake case. Only a type's `Serialize` knows
//! which fields those are, and the reader has only its `Deserialize`. So the writer notes each form
//! here, and the reader looks it up where it would have to guess. There are no more forms than the
//! program has structs and variants.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

#[derive(Clone)]
pub struct Form {
    pub name: &'static str,
    pub is_variant: bool,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy)]
pub struct Field {
    /// Empty in a tuple struct or variant.
    pub key: &'static str,
    /// Whether `none` has stood here for a skipped field, and whether it has stood for a value.
    pub was_skipped: bool,
    pub was_none: bool,
}

/// By the path of the Rust type, and the name and arity of the term.
type Forms = BTreeMap<(&'static str, String, usize), Vec<Form>>;

static FORMS: Mutex<Forms> = Mutex::new(BTreeMap::new());

pub fn note(type_name: &'static str, functor: &str, new: Form) {
    let key = (path(type_name), functor.to_owned(), new.fields.len());
    let mut forms = FORMS.lock().unwrap_or_else(PoisonError::into_inner);
    let forms = forms.entry(key).or_default();
    let is_same = |old: &&mut Form| {
        old.name == new.name && old.fields.iter().zip(&new.fields).all(|(a, b)| a.key == b.key)
    };
    let Some(old) = forms.iter_mut().find(is_same) else { return forms.push(new) };
    for (old, new) in old.fields.iter_mut().zip(new.fields) {
        old.was_skipped |= new.was_skipped;
        old.was_none |= new.was_none;
    }
}

pub fn forms(type_name: &'static str, functor: &str, arity: usize) -> Vec<Form> {
    let key = (path(type_name), functor.to_owned(), arity);
    FORMS.lock().unwrap_or_else(PoisonError::into_inner).get(&key).cloned().unwrap_or_default()
}

/// A type's path without the pointers and options around it. That of a generic type ends in `<`.
pub fn path(type_name: &'static str) -> &'static str {
    const WRAPPERS: [&str; 9] =
        ["Option<", "Box<", "Rc<", "Arc<", "Cow<", "Cell<", "RefCell<", "Mutex<", "RwLock<"];
    let mut parts =
        type_name.split(['&', ' ', '>', ',']).flat_map(|part| part.split_inclusive('<'));
    let is_wrapper = |part: &str| WRAPPERS.contains(&part.rsplit(':').next().unwrap_or(part));
    parts.find(|part| !matches!(*part, "mut" | "'_") && !is_wrapper(part)).unwrap_or(type_name)
}
