//! What a misspelt name was meant to be.

/// Comparing two names takes the product of their lengths.
const MAX_BYTES: usize = 400;

/// The name that is fewest edits away, whatever the case, if at most a third of the given one has to change.
pub fn nearest<'a>(given: &str, among: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(given, among.into_iter().map(|name| (name, name)))
}

/// Likewise for a class, which may be given without its package.
pub fn nearest_class<'a>(given: &str, among: impl IntoIterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let simple = |name: &str| name.rfind('.').map_or(0, |dot| dot + 1);
    // A long package would make any two names seem alike, so it only chooses between namesakes.
    let meant = closest(&given[simple(given)..], among.clone().into_iter().map(|name| (&name[simple(name)..], name)))?;
    let namesakes = among.into_iter().filter(|name| name[simple(name)..] == meant[simple(meant)..]);
    namesakes.min_by_key(|name| strsim::osa_distance(given, name))
}

/// Likewise for `CLASS` or `CLASS#METHOD`, among tests that are named in the second way.
pub fn nearest_test(given: &str, among: &[String]) -> Option<String> {
    let tests = among.iter().filter_map(|test| test.split_once('#'));
    let (class, method) = given.split_once('#').map_or((given, None), |(class, method)| (class, Some(method)));
    let class = nearest_class(class, tests.clone().map(|test| test.0))?;
    let Some(method) = method else { return Some(class.to_owned()) };
    nearest(method, tests.filter(|test| test.0 == class).map(|test| test.1)).map(|method| format!("{class}#{method}"))
}

/// Each candidate is a spelling, and the name that it stands for.
fn closest<'a>(given: &str, among: impl Iterator<Item = (&'a str, &'a str)>) -> Option<&'a str> {
    let distance = |other: &str| strsim::osa_distance(&given.to_lowercase(), &other.to_lowercase());
    let among = among.filter(|(spelling, _)| spelling.len() + given.len() < MAX_BYTES);
    let (distance, name) = among.map(|(spelling, name)| (distance(spelling), name)).min()?;
    (3 * distance <= given.len()).then_some(name)
}
