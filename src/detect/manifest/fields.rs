//! `Key: value` fields whose values go on over indented lines, as in mail headers and INI files.

pub struct Field<'a> {
    pub key: &'a str,
    /// The rest of the key's line, then each further line, all trimmed.
    pub value: Vec<&'a str>,
    pub lines: (u32, u32),
}

/// The fields between two blank lines, or under one `[section]`.
#[derive(Default)]
pub struct Group<'a> {
    pub section: &'a str,
    pub fields: Vec<Field<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Paragraphs,
    Sections,
}

impl Field<'_> {
    pub fn first_line(&self) -> &str {
        self.value.first().unwrap_or(&"")
    }
}

impl<'a> Group<'a> {
    pub fn all<'b>(&'b self, key: &'b str) -> impl Iterator<Item = &'b Field<'a>> {
        self.fields.iter().filter(move |field| field.key.eq_ignore_ascii_case(key))
    }

    pub fn get(&self, key: &'static str) -> Option<&Field<'a>> {
        self.all(key).next()
    }

    pub fn text(&self, key: &'static str) -> Option<&'a str> {
        self.get(key)?.value.iter().copied().find(|line| !line.is_empty())
    }
}

pub fn groups(text: &str, style: Style) -> Vec<Group<'_>> {
    let separators: &[char] = if style == Style::Sections { &[':', '='] } else { &[':'] };
    let mut groups = Vec::new();
    let mut group = Group::default();
    for (line, number) in text.lines().zip(1..) {
        let section = line.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let ends_group = if style == Style::Sections { section.is_some() } else { line.is_empty() };
        if ends_group {
            let next = Group { section: section.unwrap_or(""), fields: Vec::new() };
            groups.push(std::mem::replace(&mut group, next));
        } else if line.starts_with(['#', ';']) {
            continue;
        } else if line.starts_with([' ', '\t']) {
            if let Some(field) = group.fields.last_mut() {
                field.value.push(line.trim());
                field.lines.1 = number;
            }
        } else if let Some((key, value)) = line.split_once(separators) {
            let lines = (number, number);
            group.fields.push(Field { key: key.trim(), value: vec![value.trim()], lines });
        }
    }
    groups.push(group);
    groups.retain(|group| !group.fields.is_empty());
    groups
}
