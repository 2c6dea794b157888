use hitstop_core::{TagError, TagSet, Tags};

#[test]
fn a_descendant_satisfies_its_ancestors_and_nothing_else() {
    let tags = Tags::new(["A.B.C", "A_b", "A0", "AB", "a.Z"]).unwrap();
    let names: Vec<_> = tags.iter().map(|tag| tags.name(tag).to_lowercase()).collect();
    for (held, held_name) in tags.iter().zip(&names) {
        for (wanted, wanted_name) in tags.iter().zip(&names) {
            let expected = held == wanted || held_name.starts_with(&format!("{wanted_name}."));
            assert_eq!(tags.satisfies(held, wanted), expected, "{held_name} for {wanted_name}");
        }
    }
    assert_eq!(names, ["a", "a.b", "a.b.c", "a.z", "a0", "a_b", "ab"]);
    assert_eq!(tags.get("a.b.c").map(|tag| tags.name(tag)), Some("A.B.C"));
}

#[test]
fn a_malformed_name_is_refused() {
    for name in ["", "A.", ".A", "A..B", "A B", "A-B"] {
        assert_eq!(Tags::new([name]).err(), Some(TagError::Malformed(name.into())));
    }
}

#[test]
fn a_set_holds_tags_past_the_first_1024() {
    let tags = Tags::new((0..3000).map(|n| format!("Group.T{n:04}"))).unwrap();
    let mut set = TagSet::default();
    set.insert(&tags, tags.get("Group.T2999").unwrap());
    let held: Vec<_> =
        tags.iter().filter(|&tag| set.contains(tag)).map(|tag| tags.name(tag)).collect();
    assert_eq!(held, ["Group", "Group.T2999"]);
}
