//! `thorp import`, on files and folders.

use std::fs;

use super::Desk;

#[test]
fn a_folder_stands_for_the_blueprints_in_it() {
    let desk = Desk::new();
    fs::create_dir_all(desk.0.path().join("farm/old.ngaoblueprint")).unwrap();
    let desk = desk
        .with("farm/hen.ngaoblueprint", "components: {vitality: }")
        .with("farm/corn.NGAOBLUEPRINT", "components: {harvestable: {amount: 4}}")
        .with("farm/._hen.ngaoblueprint", "\0")
        .with("farm/LICENSE", "not a blueprint");
    let (folder, files) = (
        desk.thorp("import farm"),
        desk.thorp("import farm/hen.ngaoblueprint farm/corn.NGAOBLUEPRINT"),
    );
    assert_eq!((folder.status, &folder.out), (Some(0), &files.out));
    assert!(folder.out.contains("kind = \"hen\"") && folder.out.contains("name = \"corn\""));

    for (line, problem) in [
        ("import .", "the folder has no .ngaoblueprint file"),
        ("import farm/*.ngaoblueprint", "give the folder in place of a `*`"),
    ] {
        let done = desk.thorp(line);
        assert!(done.status == Some(2) && done.err.contains(problem), "{}", done.err);
    }
}
