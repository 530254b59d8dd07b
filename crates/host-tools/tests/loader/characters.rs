//! Characters that pass for others, and names that need quotes.

use thorp_tools::Instruction;

use super::{BASE, parse, with};

fn problem(line: &str) -> String {
    let error = with(&format!("{BASE}{line}\n"), &[]).expect_err(line);
    assert_eq!(error.line(), Some(2), "{error}");
    error.problem().into()
}

#[test]
fn a_character_that_passes_for_another_is_named() {
    let space = "there is a no-break space (U+00A0); write a plain space";
    for (line, cause) in [
        ("seed =\u{a0}1", space),
        ("seed\u{a0}= 1", space),
        ("name =\u{a0}\"Vale\"", space),
        ("name = \"Vale\"\u{a0}# ours", space),
        ("\u{a0}", space),
        ("size = [10,\u{3000}10]", "there is an unusual space (U+3000); write a plain space"),
        ("\u{200b}seed = 1", "there is an invisible character (U+200B); delete it"),
        ("\u{feff}[rules]", "there is an invisible character (U+FEFF); delete it"),
        ("name = “Green Vale”", "`“` (U+201C) is a curly quote; write `\"`"),
        ("name = \"Ada’s”", "`”` (U+201D) is a curly quote; write `\"`"),
        ("name = ‘Vale’", "`‘` (U+2018) is a curly quote; write `'`"),
        ("name = «Vale»", "`«` (U+00AB) is not a plain quote; write `\"`"),
        ("buffs.a.percent.speed = –30", "`–` (U+2013) is not a plain hyphen; write `-`"),
        ("size = [10，10]", "`，` (U+FF0C) is a full-width character; write `,`"),
    ] {
        assert_eq!(problem(line), format!("not valid TOML: {cause}"), "{line}");
    }
}

#[test]
fn a_name_that_needs_quotes_is_shown_with_them() {
    for (line, odd, name) in [
        ("[items.blåbär]", "`å` (U+00E5)", "blåbär"),
        ("[items.blåbär.food]", "`å` (U+00E5)", "blåbär"),
        ("items.木 = {}", "`木` (U+6728)", "木"),
        ("items = { a = {}, öl.food = {} }", "`ö` (U+00F6)", "öl"),
        ("[items.blue berry]", "a space", "blue berry"),
        ("[items.ada's]", "`'`", "ada's"),
    ] {
        let expected = format!("not valid TOML: a name with {odd} stands in quotes: \"{name}\"");
        assert_eq!(problem(line), expected);
        let mended = parse(&line.replace(name, &format!("\"{name}\"")));
        assert!(mended.names().item(name).is_some(), "{line}");
    }
}

#[test]
fn other_mistakes_are_not_put_down_to_a_character() {
    for (line, cause) in [
        ("name = Åby", "string values must be quoted"),
        ("name = Vale # “ours”\u{a0}", "string values must be quoted"),
        ("items = { \"“a”\" = {}, \"“a”\" = {} }", "duplicate key"),
        ("size = [[1] [1]]", "missing comma"),
        ("```toml", "this is a Markdown code fence"),
        ("seed: 1", "key with no value"),
    ] {
        assert!(
            problem(line).starts_with(&format!("not valid TOML: {cause}")),
            "{}",
            problem(line)
        );
    }
}

#[test]
fn inside_quotes_the_difference_is_pointed_out() {
    let agent = |kind: &str| problem(&format!("agents = [{{ kind = \"{kind}\", at = [1, 1] }}]"));
    assert_eq!(
        agent("hero\u{a0}"),
        "there is no kind `hero\\u{a0}`; did you mean `hero`? This one has a no-break space (U+00A0)"
    );
    assert!(agent("h\u{435}ro").ends_with("`hero`? This one has `\u{435}` (U+0435)"));
    assert!(problem("kinds2 = 1").ends_with("did you mean `kinds`?"));
    assert!(problem("buffs.a.flat.rest = \"–1/s\"").ends_with("is not a plain hyphen; write `-`"));
}

#[test]
fn a_typed_command_gets_the_same_help() {
    let error = "do = “sleep”".parse::<Instruction>().unwrap_err().to_string();
    assert!(error.starts_with("`“` (U+201C) is a curly quote; write `\"`"), "{error}");
}
