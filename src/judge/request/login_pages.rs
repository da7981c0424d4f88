//! Which pages are there for signing in.

use crate::dom::outline::{Control, SecretKind};
use crate::evidence::recording::{Recording, View};
use crate::urls;
use crate::words::{IDENTITY_PROVIDER, SIGN_IN};

/// Whether the page at a URL is a login page, by what one recording saw of it.
pub fn is_one_in(recording: &Recording, url: &str) -> bool {
    let views = recording.views.iter().filter(|view| view.url == url);
    is_one(url, views.map(|view| (recording, view)))
}

/// Whether the page at an address, of which these are the views, is a login page.
///
/// A page that shows the form only to guests has other work too. One that asks for the account first, or only leads
/// to a provider, shows no password, and is known by its name.
pub fn is_one<'e>(address: &str, views: impl Iterator<Item = (&'e Recording, &'e View)>) -> bool {
    let mut drawn = views
        .filter(|(_, view)| !view.controls.is_empty())
        .peekable();
    let was_seen = drawn.peek().is_some();
    was_seen && drawn.all(|(recording, view)| shows_a_sign_in(recording, view))
        || is_named_as_one(address)
}

/// Whether an address has any word of signing in. It is for where nothing else is known, and a miss costs more than a false alarm.
pub fn is_hinted_at_by(address: &str) -> bool {
    let text = Vec::from_iter(urls::parts(address)).join(" ");
    SIGN_IN.is_in(&text) || IDENTITY_PROVIDER.is_in(&text)
}

/// Whether a redirect, of which only the two paths are known, sends a visitor to sign in first.
pub fn is_a_detour(from: &str, to: &str) -> bool {
    is_named_as_one(to) && !is_named_as_one(from) || is_hinted_at_by(to) && !is_hinted_at_by(from)
}

fn is_named_as_one(address: &str) -> bool {
    let (document, route) = urls::document_and_route(address);
    let mut segments = urls::parts(document).chain(urls::parts(route));
    segments.any(|segment| {
        let is_a_script = segment.matches('.').count() == 1;
        let stem = segment.split('.').next().unwrap_or_default();
        SIGN_IN.is_all_of(if is_a_script { stem } else { &segment })
    })
}

/// Whether the page's own content asks for a password, and its heading or a button of that form says what for.
fn shows_a_sign_in(recording: &Recording, view: &View) -> bool {
    let takes_a_password = |control: &&Control| {
        let secret = control.field.as_ref().and_then(|field| field.secret);
        secret == Some(SecretKind::Password) && !control.shared
    };
    let mut passwords = recording.controls_in(view).filter(takes_a_password);
    passwords.any(|password| {
        let signs_in = |button: &Control| {
            button.role == "button"
                && button.form.as_ref().map(|form| &form.key)
                    == password.form.as_ref().map(|form| &form.key)
                && SIGN_IN.is_in(button.label())
        };
        SIGN_IN.is_in(&view.heading) || recording.controls_in(view).any(signs_in)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_about_users_can_be_behind_a_login_too() {
        assert!(is_a_detour("/admin/auth/user/", "/admin/login/"));
        assert!(is_a_detour("/authors/3", "/session/new"));
        assert!(!is_a_detour("/settings/oauth2", "/settings/oauth2/"));
        assert!(!is_a_detour("/writers/3", "/authors/3"));
    }

    #[test]
    fn only_a_whole_segment_names_a_login_page() {
        for address in [
            "/login",
            "/users/sign_in?next=/a",
            "/login.php",
            "/u/login/identifier",
            "http://app.test/#/signIn",
            "/%E3%83%AD%E3%82%B0%E3%82%A4%E3%83%B3",
        ] {
            assert!(is_named_as_one(address), "{address}");
        }
        for address in [
            "/authors/3",
            "/admin/auth/user/3/change",
            "/admin/login-history",
            "/settings/oauth2",
            "/home?from=/login",
        ] {
            assert!(!is_named_as_one(address), "{address}");
        }
    }
}
