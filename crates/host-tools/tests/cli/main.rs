//! The `thorp` command, run as a user runs it.

mod economy;
mod files;
mod game;
mod import;
mod manual;
mod releases;
#[cfg(unix)]
mod signals;
mod sweep;
mod terrain;

use std::{
    fs,
    io::Read,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder to run in.
struct Desk(TempDir);

struct Done {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(self, file: &str, text: &str) -> Self {
        fs::write(self.0.path().join(file), text).unwrap();
        self
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_thorp"));
        command
            .current_dir(self.0.path())
            .args(line.split_whitespace())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        signals::inherit(&mut command, libc::SIGINT, libc::SIG_DFL);
        command
    }

    fn thorp(&self, line: &str) -> Done {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Done { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.thorp(&format!("{line} --json")).out).unwrap()
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut files: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        files.sort();
        files
    }
}

#[test]
fn a_bare_thorp_reports_on_the_village_from_any_folder() {
    let done = Desk::new().with("village", "not a scenario").thorp("");
    assert_eq!((done.status, done.err.as_str()), (Some(0), ""));
    for part in [
        "Village: 6,000 ticks (10 min)",
        "Alive: 40 of 40",
        "Stock against",
        "Use of time",
        "reasons for idling",
        "Trends",
        "Hash: ",
        "Speed: ",
    ] {
        assert!(done.out.contains(part), "no {part} in {}", done.out);
    }
}

#[test]
fn the_report_splits_the_time_and_names_the_dead_and_the_reasons() {
    let desk = Desk::new().with(
        "s.toml",
        r#"kinds.mayfly.energy = { cost = "2/tick", low = 0 }
           kinds.hero = { energy = { cost = 0, rest = 0 }, work = {} }
           agents = [{ name = "fly", kind = "mayfly", at = [1, 1] }, { name = "ada", kind = "hero", at = [1, 1] }]
           commands = [{ tick = 150, do = "rest", agent = "ada" }, { tick = 60, do = "rest", agent = "fly" }]"#,
    );
    let done = desk.thorp("run s.toml --ticks 351");
    let lines: Vec<String> = done
        .out
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    // Of 400 agent-ticks, ada rests for 201 and idles for 150, and the fly idles for 49.
    for line in [
        "Alive: 1 of 2",
        "died of exhaustion 1 fly",
        "resting ██████████·········· 50%",
        "75% has no job",
        "25% its kind has no work part",
        "Refused commands: 1",
    ] {
        assert!(lines.iter().any(|own| own == line), "no {line} in {}", done.out);
    }
    // The warnings before it foretell the fly's death.
    assert_eq!(
        (done.status, done.err.lines().last()),
        (Some(0), Some("warning: s.toml:4: `rest` was refused at tick 60: the agent is dead"))
    );
}

#[test]
fn json_has_every_key_and_flags_change_the_run() {
    let desk = Desk::new();
    let world = desk.json("run jobs --ticks 0 --set nodes.oak.amount=7");
    assert_eq!(
        world["nodes"][0],
        json!({"name": "oak", "item": "wood", "amount": 7, "reserved": 0, "workers": 0, "word": 0})
    );
    assert_eq!(
        world["stores"],
        json!([{
            "name": "yard", "stock": {}, "reserved": {}, "want": {},
            "plan": null, "batch": null, "progress": 0.0, "standstill": null, "word": 0,
        }])
    );
    assert_eq!(
        world["ledger"],
        json!({"wood": {
            "initial": 207, "grown": 0, "added": 0, "eaten": 0, "withdrawn": 0, "lost": 0,
            "made": 0, "used": 0,
        }})
    );
    assert_eq!(
        world["agents"][4],
        json!({
            "name": "foreman", "kind": "worker", "alive": true, "x": 12.0, "y": 12.0, "motion": "idle",
            "energy": null, "health": null, "stamina": null, "satiation": null, "teleport": null,
            "starving": false, "phase": "idle", "node": null, "store": null,
            "carry": {}, "pockets": {}, "equipped": {}, "buffs": [], "ground": null, "route": [], "jobs": [],
            "word": 0,
        })
    );

    let hash = |flags: &str| desk.json(&format!("run {flags}"))["hash"].clone();
    assert_eq!(
        hash("--ticks 300"),
        hash("village --for 30s --seed 1 --check --csv a.csv --events a.jsonl")
    );
    assert_ne!(hash("--ticks 300"), hash("--ticks 300 --seed 2"));
    assert!(desk.thorp("run --ticks 300").out.contains(hash("--ticks 300").as_str().unwrap()));
}

#[test]
fn bad_input_and_bad_usage_give_status_2_and_no_result() {
    let desk = Desk::new().with("bad.toml", "\n[rules]\nharvest_rnage = 3").with("good.toml", "");
    for (line, message) in [
        (
            "run bad.toml",
            "bad.toml:3: rules.harvest_rnage: unknown key; did you mean `harvest_range`?",
        ),
        ("check bad.toml", "bad.toml:3:"),
        ("run missing.toml", "missing.toml: cannot be read"),
        ("run .", "cannot be read"),
        ("run vilage", "did you mean `village`?"),
        ("run --ticks -1", "--ticks"),
        ("run --for 3", "has no unit"),
        ("run --set seed", "KEY=VALUE"),
        ("run --csv nowhere/a.csv", "nowhere/a.csv: cannot be written"),
        ("run good.toml --csv ./good.toml", "both as the scenario and for --csv"),
        ("run --csv a --events a", "both as --csv and for --events"),
        ("import bad.toml", "bad.toml:"),
    ] {
        let done = desk.thorp(line);
        assert_eq!((done.status, done.out.as_str()), (Some(2), ""), "{line}");
        assert!(done.err.contains(message), "{line}: {}", done.err);
    }
    assert_eq!(desk.files(), ["bad.toml", "good.toml"]);
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let desk = Desk::new();
    fs::File::create(desk.0.path().join("huge.toml")).unwrap().set_len(33 << 20).unwrap();
    assert_eq!(
        desk.thorp("check huge.toml").err.trim(),
        "error: huge.toml: is larger than the limit of 32 MiB"
    );
}

#[test]
fn check_says_what_is_needed_and_warns_on_standard_error() {
    let desk = Desk::new().with("s.toml", "items.wood = {}\njobs.cut.items = [\"wood\"]");
    let done = desk.thorp("check s.toml");
    assert_eq!(done.status, Some(0));
    assert!(
        done.out.contains("Heapless<16, 16, 16, 1, 0, 0, 1, 0, 4, 4, 16>")
            && done.out.contains("RAM: "),
        "{}",
        done.out
    );
    assert!(done.err.contains("warning: s.toml:2: jobs.cut: the job has no node"), "{}", done.err);
    assert_eq!(
        ["check s.toml --strict", "check village --strict"].map(|line| desk.thorp(line).status),
        [Some(1), Some(0)]
    );
}

#[test]
fn a_shown_or_imported_scenario_runs() {
    let desk =
        Desk::new().with("entity-ant.ngaoblueprint", "components:\n  vitality:\n    energy: 80\n");
    let (shown, imported) =
        (desk.thorp("show jobs"), desk.thorp("import entity-ant.ngaoblueprint"));
    assert!(imported.err.starts_with("note: "), "{}", imported.err);
    let desk = desk.with("mine.toml", &shown.out).with("ants.toml", &imported.out);
    assert_eq!(desk.json("run mine.toml --ticks 50"), desk.json("run jobs --ticks 50"));
    assert_eq!(desk.json("run ants.toml --ticks 0")["agents"][0]["energy"], 80.0);
}

#[test]
fn names_stay_text_in_every_output() {
    let name = "=1+1;\"x\",\n\u{1b}[2J";
    let quoted = r#""=1+1;\"x\",\n\u001b[2J""#;
    let desk = Desk::new().with(
        "s.toml",
        &format!(
            "name = {quoted}\nitems.{quoted} = {{}}\nkinds.{quoted}.health = {{}}
             agents = [{{ name = {quoted}, kind = {quoted}, at = [1, 1] }}]
             stores = [{{ at = [1, 1], capacity = {{ {quoted} = 5 }} }}]
             commands = [{{ tick = 0, do = \"damage\", agent = {quoted}, amount = 100 }}]"
        ),
    );
    assert_eq!(
        desk.json("run s.toml --ticks 1 --csv a.csv --events a.jsonl")["agents"][0]["name"],
        name
    );
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read("a.jsonl")).unwrap(),
        json!({"tick": 0, "event": "died", "agent": name, "cause": "damage"})
    );

    let table = desk.read("a.csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    assert!(reader.headers().unwrap().iter().all(|cell| cell.starts_with(char::is_alphabetic)));
    assert_eq!(reader.records().map(Result::unwrap).count(), 2);

    for line in ["run s.toml --ticks 1", "check s.toml", "run s.toml --set agents.x.count=1"] {
        let done = desk.thorp(line);
        let shown = done.out + &done.err;
        assert!(shown.contains("\\u{1b}[2J") && !shown.contains('\u{1b}'), "{shown}");
    }
}

#[test]
fn the_time_series_has_the_first_tick_each_interval_and_the_last() {
    let desk = Desk::new();
    let world = desk.json("run jobs --ticks 650 --csv a.csv --csv-every 30s");
    let table = desk.read("a.csv");
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    let column = |name: &str| {
        rows[1..]
            .iter()
            .map(|row| row[rows[0].iter().position(|own| *own == name).unwrap()])
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (column("tick"), column("seconds")),
        (vec!["0", "300", "600", "650"], vec!["0", "30", "60", "65"])
    );
    assert_eq!(column("stock.wood")[3], world["stores"][0]["stock"]["wood"].to_string());
}

#[test]
fn a_run_that_fails_leaves_an_old_file_as_it_was() {
    let desk = Desk::new().with("a.csv", "old");
    assert_eq!(desk.thorp("run --csv a.csv --events nowhere/a.jsonl").status, Some(2));
    assert_eq!((desk.files(), desk.read("a.csv")), (vec!["a.csv".into()], "old".into()));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child =
        Desk::new().command("run crowd --ticks 0 --json").current_dir(".").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn ctrl_c_writes_the_files_and_the_result_up_to_the_tick_reached() {
    let desk = Desk::new();
    let child = desk
        .command("run --ticks 100000000000 --json --csv a.csv --events a.jsonl")
        .spawn()
        .unwrap();
    // Bytes in a draft show that the run is under way.
    while !fs::read_dir(desk.0.path())
        .unwrap()
        .any(|draft| draft.unwrap().metadata().unwrap().len() > 0)
    {
        std::thread::yield_now();
    }
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", child.id()))
            .status()
            .unwrap()
            .success()
    );

    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), desk.files()),
        (Some(130), vec!["a.csv".into(), "a.jsonl".into()])
    );
    let tick = serde_json::from_slice::<Value>(&output.stdout).unwrap()["tick"].as_u64().unwrap();
    assert!(desk.read("a.csv").lines().last().unwrap().starts_with(&format!("{tick},")));
    let ticks: Vec<_> = desk
        .read("a.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["tick"].as_u64().unwrap())
        .collect();
    assert!(!ticks.is_empty() && ticks.is_sorted() && ticks.last() <= Some(&tick));
}

#[test]
fn a_run_goes_on_from_its_save_and_may_replace_it() {
    let desk = Desk::new();
    desk.thorp("run --ticks 100 --save a.save");
    assert_eq!(desk.json("inspect a.save"), desk.json("run --ticks 100"));
    assert_eq!(
        desk.json("run a.save --ticks 250 --save a.save"),
        desk.json("run --ticks 350 --save b.save")
    );
    let done = desk.thorp("diff a.save b.save");
    assert_eq!((done.status, done.out.as_str()), (Some(0), "no difference at tick 350\n"));
}

#[test]
fn a_recording_is_inspected_verified_and_compared() {
    let desk = Desk::new();
    desk.thorp("run vitals --ticks 300 --record a.rec --keyframe-every 10s");
    desk.thorp("run vitals --ticks 200 --record b.rec --set commands.3.amount=79.5");
    assert_eq!(desk.json("inspect a.rec --at 123"), desk.json("run vitals --ticks 123"));
    desk.thorp("inspect a.rec --at 61 --save a.save");
    desk.thorp("run vitals --ticks 61 --save c.save --set commands.4.tick=101");

    for (line, status, result) in [
        ("verify a.rec", 0, "a.rec: every hash from tick 0 to 300 is confirmed"),
        ("inspect a.rec", 0, "A recording of ticks 0 to 300, with 4 keyframes"),
        ("inspect a.rec --at 5 --explain runner", 0, "runner at tick 5: following an order"),
        ("inspect a.rec --commands --at 0", 0, "  tick 0: equip fighter: item amulet"),
        (
            "diff a.save c.save",
            1,
            "tick 61: the worlds are the same, but the commands still to come differ",
        ),
        ("diff a.rec a.save", 0, "no difference at tick 61"),
        ("diff a.rec b.rec", 1, "tick 61: agents[fighter].health 22.8 != 23.3"),
        ("diff b.rec a.save", 1, "tick 61: agents[fighter].health 23.3 != 22.8"),
    ] {
        let done = desk.thorp(line);
        assert_eq!((done.status, done.out.lines().next()), (Some(status), Some(result)), "{line}");
    }
}

#[test]
fn a_bad_save_or_recording_is_refused_with_its_cause() {
    let desk = Desk::new().with("text", "seed = 1");
    desk.thorp("run jobs --ticks 50 --save a.save --record a.rec");
    for kind in ["save", "rec"] {
        let bytes = fs::read(desk.0.path().join(format!("a.{kind}"))).unwrap();
        let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 4], &bytes[at + 1..]].concat();
        for (name, bytes) in
            [("cut", bytes[..99].into()), ("flipped", changed(99)), ("new", changed(8))]
        {
            fs::write(desk.0.path().join(format!("{name}.{kind}")), bytes).unwrap();
        }
    }
    for (line, cause) in [
        ("run cut.save", "cut short"),
        ("inspect flipped.save", "checksum"),
        ("diff a.save new.save", "format 5"),
        ("verify cut.rec", "cut short"),
        ("diff flipped.rec a.rec", "checksum"),
        ("inspect new.rec", "format 5"),
        ("inspect text", "not a save or a recording"),
        ("run a.rec", "is a recording"),
        ("run a.save --seed 2", "only scenarios"),
        ("run a.save --record a.save", "both as the save and for --record"),
        ("check a.save", "not a scenario"),
        ("verify a.save", "only a recording"),
        ("inspect a.save --at 7", "has only tick 50"),
        ("inspect a.rec --at 51", "only the ticks from 0 to 50"),
        ("inspect a.rec --explain forman", "did you mean `foreman`?"),
    ] {
        let done = desk.thorp(line);
        assert_eq!((done.status, done.out.as_str()), (Some(2), ""), "{line}");
        assert!(done.err.contains(cause), "{line}: {}", done.err);
    }
}

#[test]
fn a_recording_whose_run_was_killed_opens_and_verifies() {
    let desk = Desk::new();
    let mut child = desk.command("run --ticks 100000000000 --record a.rec").spawn().unwrap();
    while fs::metadata(desk.0.path().join("a.rec")).map_or(0, |file| file.len()) < 50_000 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();

    let done = desk.thorp("verify a.rec");
    assert!(done.status == Some(0) && done.err.contains("cut short"), "{}", done.err);
    let world = desk.json("inspect a.rec");
    assert!(world["tick"].as_u64() >= Some(600));
    assert_eq!(world, desk.json(&format!("run --ticks {}", world["tick"])));
}

#[cfg(unix)]
#[test]
fn no_file_is_lost_through_a_link() {
    let desk = Desk::new().with("s.toml", "seed = 1");
    let path = |file| desk.0.path().join(file);
    fs::hard_link(path("s.toml"), path("hard")).unwrap();
    std::os::unix::fs::symlink("target", path("soft")).unwrap();
    assert_eq!(desk.thorp("run s.toml --ticks 5 --record hard").status, Some(0));
    assert_eq!(desk.read("s.toml"), "seed = 1");
    assert_eq!(desk.thorp("run s.toml --ticks 5 --record soft --save target").status, Some(2));
}

#[test]
fn a_refused_command_is_logged_with_its_name_and_its_cause() {
    let text = r#"commands = [{ tick = 0, player = 1, do = "spawn-store", at = [1, 1] }]"#;
    let desk = Desk::new().with("s.toml", text);
    assert_eq!(desk.json("run s.toml --ticks 1 --events a.jsonl")["rejected"], 1);
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read("a.jsonl")).unwrap(),
        json!({"tick": 0, "event": "command-rejected", "do": "spawn-store", "player": 1,
               "cause": "needs-admin", "reason": "only the admin may do that"})
    );
}
