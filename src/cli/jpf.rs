//! Java PathFinder's application property files.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::{Error, Heuristic, Inputs, Options, Races, Search};

/// A value may name other keys, in a circle if the file is wrong.
const MAX_EXPANSIONS: usize = 1000;

/// Fills in what the command line left open. Gives the keys that mean nothing here.
pub fn apply(file: &Path, inputs: &mut Inputs, options: &mut Options) -> Result<Vec<String>, Error> {
    let fail = |cause: String| Error::File { file: file.to_owned(), cause };
    let bytes = std::fs::read(file).map_err(|error| fail(error.to_string()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(fail("it is damaged, or is not text".to_owned()));
    }
    let mut written = BTreeMap::<String, String>::new();
    // `key += value` appends, and reads as the key `key+`, or as a value that starts with `+=`.
    let add = |key: String, value: String| match (key.strip_suffix('+'), value.strip_prefix("+=")) {
        (Some(key), _) => written.entry(key.to_owned()).or_default().push_str(&value),
        (_, Some(value)) => written.entry(key).or_default().push_str(value.trim_start()),
        _ => {
            let value = value.replace(&format!("${{{key}}}"), written.get(&key).map_or("", String::as_str));
            written.insert(key, value);
        }
    };
    let mut reader = java_properties::PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8);
    reader.read_into(add).map_err(|error| fail(error.to_string()))?;

    if written.values().all(String::is_empty) {
        return Err(fail("it has no keys with values; it needs at least a `target`".to_owned()));
    }
    let folder = std::path::absolute(file).map_err(|error| fail(error.to_string()))?.with_file_name("");
    let places = [
        ("config_path", Some(folder.clone())),
        ("user.home", std::env::home_dir()),
        ("user.dir", std::env::current_dir().ok()),
    ];
    let mut known: HashMap<String, String> =
        places.into_iter().filter_map(|(key, path)| Some((key.to_owned(), path?.display().to_string()))).collect();
    known.extend(written.clone());
    let paths = |list: &str| -> Vec<PathBuf> {
        list.split([';', ',', ':']).map(str::trim).filter(|it| !it.is_empty()).map(|it| folder.join(it)).collect()
    };

    let mut ignored = Vec::new();
    for (key, value) in &written {
        let expanded = || expand(value.trim(), &known).map_err(|cause| fail(format!("{key}: {cause}")));
        match key.as_str() {
            "target" => _ = options.main.get_or_insert(expanded()?),
            "target.args" | "target_args" if !options.arguments.is_empty() => {}
            "target.args" | "target_args" => {
                options.arguments = expanded()?
                    .split(',')
                    .map(|argument| argument.trim().to_owned())
                    .filter(|it| !it.is_empty())
                    .collect();
            }
            "classpath" => inputs.paths.extend(paths(&expanded()?)),
            "sourcepath" => inputs.source_path.extend(paths(&expanded()?)),
            "search.depth_limit" => {
                _ = options
                    .max_depth
                    .get_or_insert(expanded()?.parse().map_err(|error| fail(format!("{key}: {error}")))?)
            }
            "search.class" => match search(&expanded()?) {
                Some(chosen) if options.search == Search::Auto => (options.search, options.heuristic) = chosen,
                Some(_) => {}
                None => ignored.push(key.clone()),
            },
            "listener" => {
                let listeners = expanded()?;
                let (racing, others): (Vec<&str>, _) = listeners
                    .split([',', ';'])
                    .filter(|it| !it.trim().is_empty())
                    .partition(|it| it.trim().ends_with("PreciseRaceDetector"));
                options.races =
                    if racing.is_empty() || options.races == Races::Off { options.races } else { Races::Error };
                ignored.extend((!others.is_empty()).then(|| key.clone()));
            }
            _ if written.values().any(|other| other.contains(&format!("${{{key}}}"))) => {}
            _ => ignored.push(key.clone()),
        }
    }
    if !written.contains_key("classpath") {
        inputs.paths.push(folder);
    }
    Ok(ignored)
}

fn search(class: &str) -> Option<(Search, Heuristic)> {
    Some(match class.rsplit('.').next()? {
        "DFSearch" | "DFSHeuristic" => (Search::Dfs, Heuristic::default()),
        "BFSHeuristic" => (Search::Bfs, Heuristic::default()),
        "RandomSearch" | "RandomHeuristic" => (Search::Random, Heuristic::default()),
        "MostBlocked" => (Search::Greedy, Heuristic::MostBlocked),
        "MinimizePreemption" => (Search::Greedy, Heuristic::FewestPreemptions),
        "UserHeuristic" => (Search::Greedy, Heuristic::Program),
        _ => return None,
    })
}

fn expand(value: &str, known: &HashMap<String, String>) -> Result<String, String> {
    let mut value = value.to_owned();
    for _ in 0..MAX_EXPANSIONS {
        let Some((before, (key, after))) =
            value.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        else {
            return Ok(value);
        };
        value = format!("{before}{}{after}", known.get(key).ok_or_else(|| format!("${{{key}}} is not defined"))?);
    }
    Err(format!("its ${{...}} refer to each other in a circle, or there are {MAX_EXPANSIONS} of them or more"))
}
