//! The records as TypeScript classes that fill themselves from WebAssembly's memory.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase};

use crate::NOTICE;
use crate::model::{Item, Member, Model, Type};

/// What `repr(C)` makes of a type on wasm32.
struct Layout {
    size: usize,
    align: usize,
    /// Of a struct's fields.
    offsets: Vec<usize>,
}

pub fn records(model: &Model) -> String {
    let enums = model.enums.iter().map(union);
    let classes = model.structs.iter().map(|item| class(model, item));
    format!("{NOTICE}\n\n{}", enums.chain(classes).collect::<Vec<_>>().join("\n"))
}

/// An enum is a union of words, with a table from its numbers.
fn union(Item { name, doc, members }: &Item<Member<u32>>) -> String {
    let word = |variant: &Member<u32>| format!("\"{}\"", variant.name.to_snake_case());
    let meanings: String =
        members.iter().map(|it| format!(" * - `{}`: {}\n", word(it), it.doc)).collect();
    let choices: String = members.iter().map(|it| format!("\n  | {}", word(it))).collect();
    let table: String =
        members.iter().map(|it| format!("  {}: {},\n", it.value, word(it))).collect();
    format!(
        "/**\n * {doc}\n{meanings} */\nexport type {name} ={choices};\n\n\
         /** @internal */\nexport const {}: Record<number, {name}> = {{\n{table}}};\n",
        name.to_shouty_snake_case()
    )
}

fn class(model: &Model, Item { name, doc, members }: &Item<Member<Type>>) -> String {
    let Layout { size, offsets, .. } = layout(model, name);
    let (mut fields, mut reads) = (String::new(), String::new());
    for (member, offset) in members.iter().zip(offsets) {
        let (field, at) = (member.name.to_lower_camel_case(), format!("at + {offset}"));
        let get = |kind| format!("view.get{kind}({at}, true)");
        let set = |value| format!("this.{field} = {value}");
        let (declaration, read) = match member.value.name() {
            "bool" => (format!("{field} = false"), set(format!("view.getUint8({at}) !== 0"))),
            "i32" => (format!("{field} = 0"), set(get("Int32"))),
            "u32" => (format!("{field} = 0"), set(get("Uint32"))),
            "f64" => (format!("{field} = 0"), set(get("Float64"))),
            // A record keeps these below 2^53, and a bigint would be garbage.
            "u64" => {
                let high = format!("view.getUint32({at} + 4, true) * 2 ** 32");
                (format!("{field} = 0"), set(format!("{} + {high}", get("Uint32"))))
            }
            other => match model.enums.iter().find(|item| item.name == other) {
                Some(item) => (
                    format!("{field}: {other} = \"{}\"", item.members[0].name.to_snake_case()),
                    set(format!("{}[{}]!", other.to_shouty_snake_case(), get("Uint32"))),
                ),
                None => (
                    format!("readonly {field} = new {other}()"),
                    format!("this.{field}.read(view, {at})"),
                ),
            },
        };
        fields += &format!("  /** {} */\n  {declaration};\n", member.doc);
        reads += &format!("    {read};\n");
    }
    format!(
        "/** {doc} */\nexport class {name} {{\n  /** @internal */\n  static readonly BYTES = {size};\n\n\
         {fields}\n  /** @internal */\n  read(view: DataView, at: number): void {{\n{reads}  }}\n}}\n"
    )
}

fn layout(model: &Model, name: &str) -> Layout {
    let plain = |size| Layout { size, align: size, offsets: Vec::new() };
    let Some(item) = model.structs.iter().find(|item| item.name == name) else {
        return match name {
            "bool" => plain(1),
            "u64" | "f64" => plain(8),
            "i32" | "u32" => plain(4),
            _ if model.enums.iter().any(|item| item.name == name) => plain(4),
            _ => panic!("a record cannot hold a `{name}`"),
        };
    };
    let mut whole = Layout { size: 0, align: 1, offsets: Vec::new() };
    for field in item.members.iter().map(|field| layout(model, field.value.name())) {
        let offset = whole.size.next_multiple_of(field.align);
        whole.offsets.push(offset);
        (whole.size, whole.align) = (offset + field.size, whole.align.max(field.align));
    }
    Layout { size: whole.size.next_multiple_of(whole.align), ..whole }
}
