//! Advice on compile errors whose cause lies in how the judge was set up or called.

use crate::problem::{ProgramSpec, Role};

pub fn for_compile_error(messages: &str, spec: &ProgramSpec) -> Option<&'static str> {
    let lacks_header = lacks_a_file(messages);
    let newer_names = ["std::visit", "std::data", "std::size", "std::byte", "std::ranges"];
    let clashes_with_std =
        messages.contains("is ambiguous") && newer_names.iter().any(|name| messages.contains(name));
    Some(if lacks_header && messages.contains("testlib.h") {
        "testlib.h does not come with judge: put it beside this program, \
         or in a folder that `include` names in problem.toml"
    } else if lacks_header && spec.role == Role::Own {
        "a problem's program sees the problem's folder, less its cases, and the `include` folders"
    } else if lacks_header {
        "a program sees only itself; make it a folder, or give its headers with --include DIR"
    } else if clashes_with_std {
        "this name clashes with one from a newer C++; \
         try --lang cpp14, or a `// judge-lang: cpp14` comment at the top"
    } else {
        return None;
    })
}

/// Whether a build failed for want of a header or a library, which may yet be installed.
pub fn lacks_a_file(messages: &str) -> bool {
    ["No such file or directory", "file not found"].iter().any(|words| messages.contains(words))
}
