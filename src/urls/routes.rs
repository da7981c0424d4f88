//! The patterns of an app's own router, which say which segments of a path name a record.

use super::pattern::as_slug;

/// What a route's segment matches, from the loosest to the strictest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// All that follows.
    Rest,
    Parameter,
    Name,
}

fn part_of(segment: &str) -> Part {
    if segment.contains('*') {
        Part::Rest
    } else if segment.starts_with(':') {
        Part::Parameter
    } else {
        Part::Name
    }
}

/// For each segment of a path that the route fits, what matches it.
fn fit(route: &str, path: &[&str]) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    for wanted in route.split('/') {
        let (part, segment) = (part_of(wanted), path.get(parts.len()));
        match (part, segment) {
            (Part::Rest, _) => {
                parts.resize(path.len(), Part::Rest);
                break;
            }
            (Part::Parameter, None) if wanted.ends_with('?') => break,
            (Part::Parameter, Some(segment)) if !segment.is_empty() => parts.push(part),
            (Part::Name, Some(&segment)) if segment == wanted => parts.push(part),
            _ => return None,
        }
    }
    (parts.len() == path.len()).then_some(parts)
}

/// A path with `:slug` for each name that the strictest route takes for a parameter, and whether that route accounts for all of it.
/// Ids must have been folded already. They stay `:id`, so that a page has one pattern with and without the router.
pub fn fold(routes: &[String], path: &str) -> (String, bool) {
    let segments = Vec::from_iter(path.split('/'));
    let fits = routes.iter().filter_map(|route| fit(route, &segments));
    let Some(parts) = fits.max() else {
        return (path.to_owned(), false);
    };
    let folded = segments.iter().zip(&parts).map(|(&segment, &part)| {
        if part == Part::Parameter && !segment.starts_with(':') {
            as_slug(segment)
        } else {
            segment.to_owned()
        }
    });
    let is_whole = !parts.contains(&Part::Rest);
    (Vec::from_iter(folded).join("/"), is_whole)
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn the_strictest_route_says_which_names_are_records() {
        let routes = [
            "/status/:slug",
            "/status/new",
            "/edit/:id",
            "/teams/:team/*",
            "/list/:page?",
            "/#/notes/:name",
            "/:pathMatch(.*)*",
        ]
        .map(str::to_owned);
        for (path, folded, is_whole) in [
            ("/status/example", "/status/:slug", true),
            ("/status/new", "/status/new", true),
            ("/edit/:id", "/edit/:id", true),
            ("/teams/red", "/teams/:slug", true),
            ("/teams/red/members", "/teams/:slug/members", false),
            ("/list", "/list", true),
            ("/#/notes/tea", "/#/notes/:slug", true),
            ("/about", "/about", false),
        ] {
            assert_eq!(fold(&routes, path), (folded.to_owned(), is_whole), "{path}");
        }
    }
}
