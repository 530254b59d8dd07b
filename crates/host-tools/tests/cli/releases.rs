//! The files that a release wrote open, play and come out as they did. See `docs/releases.md`.

use std::{fs, path::Path};

use serde_json::Value;

use crate::Desk;

/// Each release's folder, and its scenarios. The last is the one that it has swept.
const RELEASES: [(&str, &[&str]); 2] =
    [("1", &["village", "energy", "vitals", "jobs"]), ("2", &["terrain", "valley", "economy"])];

/// What has been broken, if anything.
type Kept = Result<(), String>;

type Check<'a> = &'a dyn Fn(&Desk) -> Kept;

/// A folder with the files of a release.
fn release(number: &str) -> Desk {
    let (desk, releases) =
        (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data/releases"));
    for entry in fs::read_dir(releases.join(number)).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), desk.0.path().join(entry.file_name())).unwrap();
    }
    desk
}

/// New keys may come, and all else stays.
fn keeps_json(old: &Value, new: &Value, path: &str) -> Kept {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().try_for_each(|(key, old)| {
            let path = format!("{path}.{key}");
            keeps_json(old, new.get(key).ok_or(format!("{path} is gone"))?, &path)
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let mut pairs = old.iter().zip(new).enumerate();
            pairs.try_for_each(|(nth, (old, new))| keeps_json(old, new, &format!("{path}[{nth}]")))
        }
        _ if old == new => Ok(()),
        _ => Err(format!("{path} was {old}, and is {new}")),
    }
}

/// The rows of a CSV file, each as an object by the titles of its columns.
fn rows(csv: &str) -> Vec<Value> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let titles = reader.headers().unwrap().clone();
    let row = |cells: csv::StringRecord| Value::from_iter(titles.iter().zip(&cells));
    reader.into_records().map(|cells| row(cells.unwrap())).collect()
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

impl Desk {
    fn result(&self, line: &str) -> Result<String, String> {
        let done = self.thorp(line);
        if done.status == Some(0) {
            Ok(done.out)
        } else {
            Err(format!("{line}: {}{}", done.out, done.err))
        }
    }

    fn bytes(&self, file: &str) -> Vec<u8> {
        fs::read(self.0.path().join(file)).unwrap()
    }

    /// Whether `line` shows the world at the end of the release's run.
    fn ends_as(&self, name: &str, line: &str) -> Kept {
        let new = json(&self.result(&format!("{line} --json"))?);
        keeps_json(&json(&self.read(&format!("{name}.json"))), &new, line)
    }

    fn has_the_save_of(&self, name: &str, line: &str) -> Kept {
        self.result(&format!("{line} --save new.save"))?;
        let is_same = self.bytes("new.save") == self.bytes(&format!("{name}.save"));
        if is_same { Ok(()) } else { Err(format!("{line}: the save has other bytes")) }
    }

    fn keeps_scenario(&self, name: &str) -> Kept {
        self.has_the_save_of(name, &format!("run {name}.toml --ticks 250"))?;
        self.ends_as(
            name,
            &format!("run {name}.toml --ticks 1500 --csv new.csv --csv-every 10s --record new.rec"),
        )?;
        self.result(&format!("diff new.rec {name}.recording"))?;
        let [old, new] = [&format!("{name}.csv"), "new.csv"].map(|file| rows(&self.read(file)));
        keeps_json(&old.into(), &new.into(), "the CSV")
    }

    fn keeps_save(&self, name: &str) -> Kept {
        self.has_the_save_of(name, &format!("inspect {name}.save"))?;
        self.ends_as(name, &format!("run {name}.save --ticks 1250"))
    }

    fn keeps_recording(&self, name: &str) -> Kept {
        self.result(&format!("verify {name}.recording"))?;
        self.ends_as(name, &format!("inspect {name}.recording"))?;
        self.has_the_save_of(name, &format!("inspect {name}.recording --at 250"))?;
        [0, 599, 600, 1499].into_iter().try_for_each(|tick| {
            self.result(&format!("inspect {name}.recording --at {tick} --save new.save"))?;
            self.ends_as(name, &format!("run new.save --ticks {}", 1500 - tick))
        })
    }

    fn keeps_events(&self) -> Kept {
        self.result("run events.toml --ticks 100 --events new.jsonl")?;
        let [old, new] =
            ["events.jsonl", "new.jsonl"].map(|file| self.read(file).lines().map(json).collect());
        keeps_json(&old, &new, "the events")
    }

    fn keeps_factions(&self) -> Kept {
        self.result("run valley.toml --ticks 300 --csv new.csv --csv-every 10s --by-faction")?;
        let [old, new] = ["factions.csv", "new.csv"].map(|file| rows(&self.read(file)));
        keeps_json(&old.into(), &new.into(), "the CSV")
    }

    fn keeps_sweep(&self, name: &str) -> Kept {
        let new =
            self.result(&format!("sweep {name}.toml --seeds 0..3 --ticks 300 --summary new.csv"))?;
        keeps_json(&rows(&self.read("sweep.csv")).into(), &rows(&new).into(), "the sweep")?;
        // It has a row for each of the sweep's columns, so more may come.
        let [old, new] = ["sweep-summary.csv", "new.csv"].map(|file| {
            let by_figure =
                |row: Value| (row["figure"].as_str().unwrap_or_default().to_owned(), row);
            rows(&self.read(file)).into_iter().map(by_figure).collect()
        });
        keeps_json(&old, &new, "the summary")
    }
}

#[test]
fn the_scenarios_saves_and_recordings_of_each_release_are_kept() {
    for (number, scenarios) in RELEASES {
        let desk = release(number);
        for name in scenarios {
            let kept = [Desk::keeps_scenario, Desk::keeps_save, Desk::keeps_recording]
                .map(|keeps| keeps(&desk, name));
            assert_eq!(kept, [Ok(()), Ok(()), Ok(())]);
        }
    }
}

#[test]
fn the_events_and_the_sweep_of_each_release_are_kept() {
    for (number, scenarios) in RELEASES {
        let (desk, swept) = (release(number), scenarios.last().unwrap());
        assert_eq!([desk.keeps_events(), desk.keeps_sweep(swept)], [Ok(()), Ok(())]);
    }
}

#[test]
fn the_rows_by_faction_of_the_second_release_are_kept() {
    assert_eq!(release("2").keeps_factions(), Ok(()));
}

/// Each makes the release one that differs from this build, as a break in the build would.
#[test]
fn each_check_finds_a_planted_break() {
    let (scenario, save, recording) = (
        |desk: &Desk| desk.keeps_scenario("jobs"),
        |desk: &Desk| desk.keeps_save("jobs"),
        |desk: &Desk| desk.keeps_recording("jobs"),
    );
    let breaks: [(&str, &str, &str, Check, &str); 10] = [
        ("jobs.toml", "amount = ", "amount = 1", &scenario, "the save has other bytes"),
        ("jobs.toml", "\nname", "\ntitle", &scenario, "unknown key"),
        ("jobs.json", "\"carry\"", "\"load\"", &scenario, ".agents[0].load is gone"),
        ("jobs.json", "\"hash\": \"", "\"hash\": \"0", &save, ".hash was"),
        ("jobs.json", "\"tick\": 1500", "\"tick\": \"1500\"", &recording, ".tick was"),
        ("jobs.csv", "idling", "idle", &scenario, "the CSV[0].idle is gone"),
        ("jobs.save", "WRLD", "HEAD", &save, "damaged"),
        ("jobs.recording", "KEYF", "SNAP", &recording, "damaged"),
        ("events.jsonl", "\"cause\"", "\"why\"", &Desk::keeps_events, ".why is gone"),
        ("sweep.csv", "deaths", "dead", &|desk| desk.keeps_sweep("jobs"), ".dead is gone"),
    ];
    for (file, old, new, check, complaint) in breaks {
        let desk = release("1");
        let mut bytes = desk.bytes(file);
        let at = bytes.windows(old.len()).position(|it| it == old.as_bytes()).expect(old);
        bytes.splice(at..at + old.len(), new.bytes());
        fs::write(desk.0.path().join(file), bytes).unwrap();
        let broken = check(&desk).expect_err(file);
        assert!(broken.contains(complaint), "{file}: {broken}");
    }
}
