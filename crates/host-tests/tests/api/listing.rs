//! A library's public API as lines, each of which is something that a program can count on.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use thorp_tests::cross;

pub(crate) type Listing = BTreeSet<String>;

/// Each depends on those before it.
const LIBRARIES: [&str; 4] = ["thorp_core::", "thorp_tools::", "bevy_thorp::", "thorp_viewer::"];

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn cargo(workspace: &Path, args: &[&str]) -> Vec<u8> {
    output(
        Command::new(env!("CARGO"))
            .current_dir(workspace)
            .args(args)
            .env("CARGO_TARGET_DIR", cross::scratch("api"))
            // Rustdoc's JSON is not stable yet.
            .env("RUSTC_BOOTSTRAP", "1")
            .env_remove("RUSTC_WORKSPACE_WRAPPER"),
    )
}

fn json_of(folder: &Path, package: &str) -> PathBuf {
    folder.join(format!("{}.json", package.replace('-', "_")))
}

/// Its features, and its items: marked with `+` if they need a feature.
pub(crate) fn of(workspace: &Path, package: &str) -> Listing {
    let [bare, all] =
        ["--no-default-features", "--all-features"].map(|it| items(workspace, package, it));
    let marked =
        |line: &String| if bare.contains(line) { line.clone() } else { format!("+ {line}") };
    all.iter().map(marked).chain(features(workspace, package)).collect()
}

/// The same for libraries that need Bevy, as the workspace's tests build them. That has the default
/// features, so no item is marked.
pub(crate) fn as_built<const N: usize>(workspace: &Path, packages: [&str; N]) -> [Listing; N] {
    let folder = tempfile::tempdir().unwrap();
    output(
        Command::new(env!("CARGO"))
            .current_dir(workspace)
            .args(["test", "--workspace", "--doc"])
            .env("RUSTDOC", workspace.join(".ci/rustdoc-json"))
            .env("THORP_JSON_OF", packages.join(" "))
            .env("THORP_JSON_DIR", folder.path()),
    );
    packages.map(|package| {
        items_in(&json_of(folder.path(), package))
            .into_iter()
            .chain(features(workspace, package))
            .collect()
    })
}

/// The lines of `released` that no longer hold. An item may stop needing a feature.
pub(crate) fn broken<'a>(released: impl Iterator<Item = &'a str>, now: &Listing) -> Vec<&'a str> {
    let now = Listing::from_iter(now.iter().map(|line| meaning(line)));
    let holds = |line: String| now.contains(&line) || now.contains(line.trim_start_matches("+ "));
    released.filter(|line| !holds(meaning(line))).collect()
}

/// The line without what no program can tell apart.
fn meaning(line: &str) -> String {
    // A derive may bound the types of all fields. With no generics, those hold or nothing compiles.
    let is_plain_impl = line.trim_start_matches("+ ").starts_with("impl ");
    let line = line.split_once(" where ").filter(|_| is_plain_impl).map_or(line, |(head, _)| head);
    // A private field may have a name or not.
    let line = line.strip_suffix("(_)").filter(|_| line.contains("pub struct ")).unwrap_or(line);
    let line = match line.rsplit_once(" -> ") {
        Some((head, own)) if head.contains(&format!("fn {own}::")) => format!("{head} -> Self"),
        _ => line.to_owned(),
    };
    // A line is about the highest library that it names.
    let own = LIBRARIES.iter().rposition(|it| line.contains(it)).unwrap_or(0);
    LIBRARIES[..own].iter().fold(line, |line, lower| without_modules(&line, lower))
}

/// Rustdoc names another crate's item by its private module. That crate's listing holds the public path.
fn without_modules(line: &str, library: &str) -> String {
    let mut parts = Vec::from_iter(line.split(library));
    for part in &mut parts[1..] {
        while let Some((module, rest)) = part.split_once("::")
            && module.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        {
            *part = rest;
        }
    }
    parts.join(library)
}

fn features(workspace: &Path, package: &str) -> Vec<String> {
    let metadata = cargo(workspace, &["metadata", "--no-deps", "--format-version=1"]);
    let metadata: Value = serde_json::from_slice(&metadata).unwrap();
    let package = list(&metadata["packages"]).find(|it| it["name"] == package).unwrap();
    let (features, mut lines) = (package["features"].as_object().unwrap(), Vec::new());
    for (name, brings) in features {
        let own = list(brings).filter_map(Value::as_str).filter(|it| features.contains_key(*it));
        lines.push(format!("feature {name}"));
        lines.extend(own.map(|other| format!("feature {name} brings {other}")));
    }
    lines
}

fn items(workspace: &Path, package: &str, features: &str) -> Listing {
    cargo(
        workspace,
        &[
            "rustdoc",
            "--lib",
            "-p",
            package,
            features,
            "--",
            "-Zunstable-options",
            "--output-format=json",
        ],
    );
    items_in(&json_of(&cross::scratch("api").join("doc"), package))
}

fn items_in(path: &Path) -> Listing {
    let json: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let api =
        public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build().unwrap();
    let (mut lines, mut defaults) = (Listing::new(), Vec::new());
    for item in api.items() {
        let line = item.to_string();
        let members = all_members(&json["index"], &json["index"][item.id().0.to_string()]);
        lines.extend(members.map(|members| format!("{line}, with just: {members}")));
        defaults.extend(
            only_default(&json["index"][item.id().0.to_string()], &json["paths"])
                .map(|it| (line.clone(), it)),
        );
        // A function may become `const`.
        lines.extend([line.replacen("pub const fn ", "pub fn ", 1), line]);
    }
    lines.extend(with_defaults_filled_in(&lines, &defaults));
    // No program on stable Rust can name these.
    lines.retain(|line| !line.contains("marker::UnsafeUnpin") && !line.contains("marker::Freeze"));
    lines
}

/// The default of a trait's one type parameter, if that is a type with none of its own.
fn only_default(item: &Value, paths: &Value) -> Option<String> {
    let [parameter] = &item["inner"]["trait"]["generics"]["params"].as_array()?[..] else {
        return None;
    };
    let default = &parameter["kind"]["type"]["default"];
    let path = paths[default["resolved_path"]["id"].to_string()]["path"].as_array();
    let path = path.map(|parts| Vec::from_iter(parts.iter().filter_map(Value::as_str)).join("::"));
    path.or(default["primitive"].as_str().map(Into::into))
}

/// A trait may gain a type parameter with a default. These are its lines for a program that never names that.
fn with_defaults_filled_in(lines: &Listing, defaults: &[(String, String)]) -> Vec<String> {
    let mut filled = Vec::new();
    for (line, default) in defaults.iter().flat_map(|(own, default)| {
        lines.iter().filter(move |it| it.starts_with(own)).map(move |it| (it, default))
    }) {
        let Some((name, rest)) = line.strip_prefix("pub trait ").and_then(|it| it.split_once('<'))
        else {
            continue;
        };
        let Some((parameter, bounds)) = rest.split_once('>') else { continue };
        filled.push(format!("pub trait {name}{bounds}"));
        let is_in_word = |it: char| it.is_alphanumeric() || it == '_' || it == ':';
        for function in lines.iter().filter(|it| it.starts_with(&format!("pub fn {name}::"))) {
            let pieces = function.split_inclusive(|it| !is_in_word(it));
            let fill = |piece: &str| match piece.strip_prefix(parameter) {
                Some(end) if !end.starts_with(is_in_word) => format!("{default}{end}"),
                _ => piece.to_owned(),
            };
            filled.push(pieces.map(fill).collect());
        }
    }
    filled
}

/// What a program names in full, and so must not grow: the variants of an exhaustive enum, the
/// fields of a struct or a variant that it can write out, and what a trait requires.
fn all_members(index: &Value, item: &Value) -> Option<String> {
    let (sort, inner) = item["inner"].as_object()?.iter().next()?;
    let member = |id: &Value| &index[id.to_string()];
    let fields = inner["kind"].get("plain").or(inner["kind"].get("struct"));
    let ids: Vec<&Value> = match sort.as_str() {
        _ if list(&item["attrs"]).any(|it| it == "non_exhaustive") => return None,
        "enum" => list(&inner["variants"]).collect(),
        "struct" | "variant" => {
            list(&fields.filter(|it| it["has_stripped_fields"] == false)?["fields"]).collect()
        }
        "trait" => {
            let is_provided = |it: &Value| {
                it["function"]["has_body"] == true
                    || !it["assoc_const"]["value"].is_null()
                    || !it["assoc_type"]["type"].is_null()
            };
            list(&inner["items"]).filter(|id| !is_provided(&member(id)["inner"])).collect()
        }
        _ => return None,
    };
    let names: BTreeSet<_> = ids.into_iter().filter_map(|id| member(id)["name"].as_str()).collect();
    Some(format!("[{}]", Vec::from_iter(names).join(", ")))
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
