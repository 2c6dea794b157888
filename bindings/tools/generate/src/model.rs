//! What some Rust files offer to C: their `repr` types, functions and constants.

use std::fs;
use std::path::PathBuf;

use syn::{Attribute, Expr, FnArg, GenericArgument, Lit, Pat, PathArguments, ReturnType};

use crate::Result;

#[derive(Default)]
pub struct Model {
    pub enums: Vec<Item<Member<u32>>>,
    pub structs: Vec<Item<Member<Type>>>,
    /// Each with its parameters, and then what it returns.
    pub functions: Vec<(Item<Member<Type>>, Type)>,
    pub constants: Vec<Member<u32>>,
}

pub struct Item<T> {
    pub name: String,
    pub doc: String,
    pub members: Vec<T>,
}

pub struct Member<T> {
    pub name: String,
    pub doc: String,
    pub value: T,
}

pub enum Type {
    Named(String),
    Pointer(Box<Type>),
    Array(Box<Type>, u32),
    /// `Option<&T>`.
    In(Box<Type>),
    /// `Option<&mut MaybeUninit<T>>`.
    Out(Box<Type>),
}

impl Model {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut model = Self::default();
        for path in paths {
            for item in syn::parse_file(&fs::read_to_string(path)?)?.items {
                model.add(item).map_err(|cause| format!("{}: {cause}", path.display()))?;
            }
        }
        Ok(model)
    }

    fn add(&mut self, item: syn::Item) -> Result<()> {
        let has_repr =
            |attributes: &[Attribute]| attributes.iter().any(|it| it.path().is_ident("repr"));
        match item {
            syn::Item::Enum(it) if has_repr(&it.attrs) => {
                let variants = it.variants.iter().map(|variant| {
                    let (_, value) =
                        variant.discriminant.as_ref().ok_or("a variant has no number")?;
                    Ok(member(&variant.ident, &variant.attrs, number(value)?))
                });
                self.enums.push(item_of(&it.ident, &it.attrs, variants)?);
            }
            syn::Item::Struct(it) if has_repr(&it.attrs) => {
                let fields = it.fields.iter().map(|field| {
                    let name = field.ident.as_ref().ok_or("a field has no name")?;
                    Ok(member(name, &field.attrs, Type::of(&field.ty)?))
                });
                self.structs.push(item_of(&it.ident, &it.attrs, fields)?);
            }
            syn::Item::Fn(it) if it.sig.abi.is_some() => {
                let parameters = it.sig.inputs.iter().map(|input| {
                    if let FnArg::Typed(input) = input
                        && let Pat::Ident(name) = &*input.pat
                    {
                        return Ok(member(&name.ident, &[], Type::of(&input.ty)?));
                    }
                    Err("a parameter has no name".into())
                });
                let ReturnType::Type(_, returned) = &it.sig.output else {
                    return Err("a function returns nothing".into());
                };
                self.functions
                    .push((item_of(&it.sig.ident, &it.attrs, parameters)?, Type::of(returned)?));
            }
            syn::Item::Const(it) if matches!(it.vis, syn::Visibility::Public(_)) => {
                self.constants.push(member(&it.ident, &it.attrs, number(&it.expr)?));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Type {
    fn of(given: &syn::Type) -> Result<Self> {
        let boxed = |inner| Self::of(inner).map(Box::new);
        match given {
            syn::Type::Ptr(pointer) => Ok(Self::Pointer(boxed(&pointer.elem)?)),
            syn::Type::Array(array) => Ok(Self::Array(boxed(&array.elem)?, number(&array.len)?)),
            syn::Type::Reference(it) if it.mutability.is_some() => Ok(Self::Out(boxed(&it.elem)?)),
            syn::Type::Reference(it) => Ok(Self::In(boxed(&it.elem)?)),
            syn::Type::Path(path) => {
                let last = path.path.segments.last().ok_or("a type has no name")?;
                let name = last.ident.to_string();
                let PathArguments::AngleBracketed(generic) = &last.arguments else {
                    return Ok(Self::Named(name));
                };
                match (name.as_str(), generic.args.first()) {
                    ("Option" | "MaybeUninit", Some(GenericArgument::Type(inner))) => {
                        Self::of(inner)
                    }
                    _ => Err(format!("`{name}` cannot cross into C").into()),
                }
            }
            _ => Err("a type cannot cross into C".into()),
        }
    }

    /// The name of a record's field's type.
    pub fn name(&self) -> &str {
        match self {
            Self::Named(name) => name,
            _ => panic!("a record holds only numbers and other records"),
        }
    }
}

fn item_of<T>(
    name: &syn::Ident,
    attributes: &[Attribute],
    members: impl Iterator<Item = Result<T>>,
) -> Result<Item<T>> {
    Ok(Item {
        name: name.to_string(),
        doc: doc(attributes),
        members: members.collect::<Result<_>>()?,
    })
}

fn member<T>(name: &syn::Ident, attributes: &[Attribute], value: T) -> Member<T> {
    Member { name: name.to_string(), doc: doc(attributes), value }
}

/// As one line.
fn doc(attributes: &[Attribute]) -> String {
    let lines =
        attributes.iter().filter(|it| it.path().is_ident("doc")).filter_map(|it| {
            match &it.meta.require_name_value().ok()?.value {
                Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
                _ => None,
            }
        });
    lines.collect::<String>().trim().to_owned()
}

fn number(given: &Expr) -> Result<u32> {
    match given {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => Ok(number.base10_parse()?),
        _ => Err("a constant is not a plain number".into()),
    }
}
