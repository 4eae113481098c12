//! `CLASS`, `CLASS#METHOD` and `CLASS#METHOD[N]`, with wildcards.

use wildmatch::WildMatch;

pub struct Pattern {
    /// With dots between packages and between nested classes.
    pub class: String,
    method: Option<String>,
    /// The number of one invocation.
    pub invocation: Option<usize>,
    /// A class has just this name, so its namesakes in other packages are not meant.
    pub is_qualified: bool,
}

fn dotted(name: &str) -> String {
    name.replace(['/', '$'], ".")
}

impl Pattern {
    /// Also takes the spellings of build tools and IDEs, such as `**/FooTest.java` and `FooTest#bar()`.
    pub fn new(text: &str) -> Pattern {
        let (class, method) = text.split_once('#').map_or((text, None), |(class, method)| (class, Some(method)));
        let class = class.trim().trim_start_matches("**/").trim_end_matches(".java").trim_end_matches(".class");
        let numbered = method.and_then(|it| it.trim().strip_suffix(']')?.rsplit_once('['));
        let numbered = numbered.and_then(|(method, number)| Some((method, number.parse().ok()?)));
        let (method, invocation) = numbered.map_or((method, None), |(method, number)| (Some(method), Some(number)));
        let method = method.map(|method| method.trim().trim_end_matches("()").to_owned());
        Pattern {
            class: if class.is_empty() { "*".to_owned() } else { dotted(&class.replace("**/", "*")) },
            method,
            invocation,
            is_qualified: false,
        }
    }

    pub fn is_wild(&self) -> bool {
        self.class.contains(['*', '?']) || self.method.as_ref().is_some_and(|method| method.contains(['*', '?']))
    }

    /// False only if no test of this class, or of one nested in it, can match.
    pub fn may_reach(&self, class: &str) -> bool {
        self.class.contains(['*', '?']) || self.class.contains(class.rsplit(['/', '$']).next().unwrap_or(class))
    }

    /// Whether it stands for this class, or for one around it.
    pub fn names(&self, class: &str) -> bool {
        class.match_indices('$').map(|(end, _)| &class[..end]).chain([class]).any(|class| self.is_class(class))
            || !self.is_wild()
    }

    fn is_class(&self, class: &str) -> bool {
        let (wanted, simple) = (WildMatch::new(&self.class), class.rsplit('/').next().unwrap_or(class));
        wanted.matches(&dotted(class)) || !self.is_qualified && wanted.matches(&dotted(simple))
    }

    /// `classes` are a test's class and those around it, outermost first, by their internal names.
    pub fn matches(&self, classes: &[String], method: &str) -> bool {
        match &self.method {
            Some(name) => classes.last().is_some_and(|it| self.is_class(it)) && WildMatch::new(name).matches(method),
            None => classes.iter().any(|class| self.is_class(class)),
        }
    }
}
