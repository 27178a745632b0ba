use document::{Basics, Profile};

use super::items::link;
use super::{is_hidden, keep};
use crate::draft::Draft;
use crate::object::Object;

pub fn read(draft: &mut Draft, root: &mut Object) {
    let mut from = root.object("basics");
    let (url, label) = link(draft, &mut from);
    let Basics { name, headline, email, phone, location, .. } = &mut draft.document.basics;
    *name = from.text(&["name"]);
    *headline = from.text(&["headline"]);
    *email = from.joined(&["email"], ", ");
    *phone = from.joined(&["phone"], ", ");
    location.address = from.joined(&["location"], ", ");
    if label.is_empty() {
        draft.document.basics.url = url;
    } else {
        draft.document.basics.profiles.push(Profile { network: label, url, ..Profile::default() });
    }
    for field in from.objects(&["customFields"], "text") {
        profile(draft, field, false);
    }
    // The first is version 4's place. All else in a picture is its frame.
    for mut picture in [from.object("picture"), root.object("picture")] {
        let hidden = is_hidden(&mut picture) || is_hidden(&mut picture.object("effects"));
        let address = picture.text(&["url"]);
        if !address.is_empty() {
            draft.photo(address, hidden);
        }
    }
    keep(draft, from);
}

/// A profile, or one of the header's custom fields.
pub fn profile(draft: &mut Draft, mut from: Object, in_hidden_section: bool) {
    let hidden = is_hidden(&mut from) || in_hidden_section;
    let network = from.text(&["network", "name"]);
    let mut username = from.text(&["username", "value", "text"]);
    let (url, label) = link(draft, &mut from);
    if username.is_empty() {
        username = label;
    } else if label != username && label != network {
        draft.keep_text(&from, "label", &label);
    }
    if [&network, &username, &url].iter().any(|text| !text.is_empty()) {
        let profile = Profile { id: String::new(), hidden, network, username, url };
        draft.document.basics.profiles.push(profile);
    }
    keep(draft, from);
}
