//! Splits text into words. The build script and the detector share this file, so that a reference
//! and an audited file are always read in the same way.
//!
//! Punctuation, comment marks, HTML tags and string escapes yield no word. What they meant is kept
//! as flags on the word that follows.

pub type WordId = u16;

/// Stands for every word that no reference and no vocabulary has. It never matches.
pub const UNKNOWN_WORD: WordId = 0;

/// Longer runs of letters are data, not words.
const LONGEST_WORD: usize = 40;
const LONGEST_TAG: usize = 400;
const LONGEST_URL: usize = 400;

/// What stands before a word, and what kind of word it is.
pub mod flag {
    pub const LINE: u32 = 1 << 0;
    /// A blank line, or the start or end of a comment.
    pub const PARAGRAPH: u32 = 1 << 1;
    /// The end of a sentence.
    pub const STOP: u32 = 1 << 2;
    /// `:` or `=`.
    pub const COLON: u32 = 1 << 3;
    pub const COMMA: u32 = 1 << 4;
    pub const SEMICOLON: u32 = 1 << 5;
    pub const SLASH: u32 = 1 << 6;
    pub const OPEN: u32 = 1 << 7;
    pub const CLOSE: u32 = 1 << 8;
    pub const QUOTE: u32 = 1 << 9;
    /// `|`, or a dash between spaces.
    pub const BAR: u32 = 1 << 10;
    pub const SPACE: u32 = 1 << 11;
    /// Punctuation that prose has no use for.
    pub const CODE: u32 = 1 << 12;
    pub const AT: u32 = 1 << 13;
    /// A `.` with no space after it.
    pub const DOT: u32 = 1 << 14;
    /// The word is a part of a `snake_case` name.
    pub const IDENTIFIER: u32 = 1 << 15;
    pub const CAPITAL: u32 = 1 << 16;
    /// The word has no lower-case letter.
    pub const UPPER: u32 = 1 << 17;
    pub const NUMBER: u32 = 1 << 18;
    pub const URL: u32 = 1 << 19;
    /// List markers, single letters and addresses: texts are compared without them.
    pub const SILENT: u32 = 1 << 20;
    /// A `+` follows the word, as in `GPL-2.0+`.
    pub const PLUS: u32 = 1 << 21;
    /// The word's line starts with a comment mark.
    pub const COMMENT: u32 = 1 << 22;
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub id: WordId,
    pub flags: u32,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn written<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.start as usize..self.end as usize]
    }
}

/// Gives the id of a lower-case word. The flag is true where the word is only a guess at mending a
/// hyphenated line end, and must not be added to a vocabulary that is being built.
pub type Lookup<'a> = &'a mut dyn FnMut(&[u8], bool) -> WordId;

/// Appends the words of `text`, which must be shorter than 4 GiB.
pub fn tokenize(text: &[u8], lookup: Lookup, tokens: &mut Vec<Token>) {
    let pending = flag::LINE | flag::PARAGRAPH | flag::SPACE;
    let mut reader =
        Tokenizer { text, at: 0, pending, leader: 0, word: Vec::with_capacity(64), lookup, tokens };
    reader.start_line();
    while let Some(&byte) = text.get(reader.at) {
        match byte {
            b' ' | b'\t' | b'\r' => reader.skip(1, flag::SPACE),
            b'a'..=b'z' | b'A'..=b'Z' => reader.word(),
            b'0'..=b'9' => reader.number(),
            0x80.. => reader.non_ascii(),
            _ => reader.punctuation(byte),
        }
    }
}

struct Tokenizer<'a, 'b> {
    text: &'a [u8],
    at: usize,
    /// The flags that the next word gets.
    pending: u32,
    /// The comment mark that starts this line, or 0.
    leader: u8,
    word: Vec<u8>,
    lookup: Lookup<'b>,
    tokens: &'a mut Vec<Token>,
}

impl Tokenizer<'_, '_> {
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(b'\n')
    }

    fn run(&self, from: usize, limit: usize, belongs: impl Fn(u8) -> bool) -> usize {
        self.text
            .get(from..)
            .map_or(0, |rest| rest.iter().take(limit).take_while(|&&byte| belongs(byte)).count())
    }

    fn skip(&mut self, bytes: usize, flags: u32) {
        self.at += bytes;
        self.pending |= flags;
    }

    fn push(&mut self, id: WordId, start: usize, flags: u32) {
        let plus = self.byte(self.at) == b'+'
            && !matches!(self.byte(self.at + 1), b'+' | b'=' | b'0'..=b'9' | b'A'..=b'Z');
        let flags = flags | std::mem::take(&mut self.pending);
        let flags = flags
            | if plus { flag::PLUS } else { 0 }
            | if self.leader == 0 { 0 } else { flag::COMMENT };
        self.tokens.push(Token { id, flags, start: start as u32, end: self.at as u32 });
    }

    fn push_as(&mut self, word: &str, bytes: usize) {
        let id = (self.lookup)(word.as_bytes(), false);
        self.at += bytes;
        self.push(id, self.at - bytes, 0);
    }

    fn line_break(&mut self, bytes: usize) {
        let blank = if self.pending & flag::LINE == 0 { 0 } else { flag::PARAGRAPH };
        // A quote at the end of a line closes a string, and says nothing of the next word.
        if bytes == 1 {
            self.pending &= !flag::QUOTE;
        }
        self.skip(bytes, flag::LINE | flag::SPACE | blank);
        self.start_line();
    }

    /// Passes over a comment leader. Leaving a comment ends the paragraph.
    fn start_line(&mut self) {
        self.skip(self.run(self.at, usize::MAX, |byte| byte == b' ' || byte == b'\t'), 0);
        let dots = self.run(self.at, 2, |byte| byte == b'.');
        let dots = if self.byte(self.at + dots) == b' ' { dots } else { 0 };
        let marks = dots.max(self.run(self.at, usize::MAX, |byte| b"#/*;%!".contains(&byte)));
        let leader = if marks == 0 { 0 } else { self.byte(self.at) };
        let closes = marks > 1 && self.text[self.at..self.at + marks].ends_with(b"*/");
        if (closes && self.comment_end(self.at + marks) != 0)
            || (self.leader != leader && !matches!(self.leader, 0 | b'*') && leader != b'*')
        {
            self.pending |= flag::PARAGRAPH;
        }
        // The lines of a block comment need no mark of their own.
        self.leader =
            if self.text[self.at..self.at + marks].starts_with(b"/*") { b'*' } else { leader };
        self.at += marks;
    }

    fn punctuation(&mut self, byte: u8) {
        let next = self.byte(self.at + 1);
        let ends_word = !next.is_ascii_alphanumeric();
        match byte {
            b'\n' | 0x0c => self.line_break(1),
            b'!' if next == b'-' => self.skip(1, 0),
            b'.' | b'!' | b'?' if ends_word && !self.after_abbreviation() => {
                self.skip(1, flag::STOP)
            }
            b'.' if !ends_word => self.skip(1, flag::DOT),
            b':' => self.skip(1, if next == b':' { flag::CODE } else { flag::COLON }),
            b'=' if next == b'=' => {
                // No operator is as long as the line under a heading.
                let length = self.run(self.at, usize::MAX, |byte| byte == b'=');
                self.skip(length, if length > 3 { 0 } else { flag::CODE })
            }
            b'=' => self.skip(1, flag::COLON | flag::CODE),
            b',' => self.skip(1, flag::COMMA),
            b';' => self.skip(1, flag::SEMICOLON),
            b'*' if next == b'/' => self.skip(2, self.comment_end(self.at + 2)),
            b'/' if next == b'*' => self.skip(2, flag::PARAGRAPH),
            b'/' => self.skip(1, flag::SLASH),
            b'(' | b'[' => self.skip(1, flag::OPEN),
            b')' | b']' => self.skip(1, flag::CLOSE),
            b'"' | b'\'' | b'`' => self.skip(1, flag::QUOTE),
            b'|' => self.skip(1, flag::BAR),
            b'-' if next == b' ' && self.pending & flag::SPACE != 0 => self.skip(1, flag::BAR),
            b'{' | b'}' | b'$' => self.skip(1, flag::CODE),
            b'@' => self.skip(1, flag::AT),
            b'\\' => self.escape(next),
            b'&' => self.ampersand(next),
            b'<' => self.tag(),
            // A colour code in a captured log.
            0x1b if next == b'[' => self.skip(
                self.run(self.at + 2, 20, |byte| byte.is_ascii_digit() || byte == b';') + 3,
                0,
            ),
            _ => self.skip(1, 0),
        }
    }

    /// A box of one-line comments is one paragraph.
    fn comment_end(&self, after: usize) -> u32 {
        let next = after + self.run(after, 40, |byte| byte.is_ascii_whitespace());
        if self.byte(next) == b'/' && self.byte(next + 1) == b'*' { 0 } else { flag::PARAGRAPH }
    }

    fn after_abbreviation(&self) -> bool {
        let last = self
            .tokens
            .last()
            .filter(|last| last.end as usize == self.at && !last.has(flag::NUMBER));
        last.map(|last| last.written(self.text)).is_some_and(|word| {
            word.len() == 1
                || ["ver", "vers", "vs", "mr", "dr", "st"]
                    .iter()
                    .any(|short| word.eq_ignore_ascii_case(short.as_bytes()))
        })
    }

    fn escape(&mut self, next: u8) {
        match next {
            b'n' => self.line_break(2),
            b'r' | b't' => self.skip(2, flag::SPACE),
            b'u' if self.run(self.at + 2, 4, |byte| byte.is_ascii_hexdigit()) == 4 => {
                self.skip(6, flag::SPACE)
            }
            // A font change in a manual page.
            b'f' if self.byte(self.at + 2).is_ascii_uppercase() => self.skip(3, 0),
            b'\\' if self.byte(self.at + 2) != b'n' => self.skip(2, 0),
            _ => self.skip(1, 0),
        }
    }

    fn ampersand(&mut self, next: u8) {
        let name = self.run(self.at + 1, 8, |byte| byte.is_ascii_alphanumeric() || byte == b'#');
        if self.text[self.at..].starts_with(b"&amp; ") {
            self.push_as("and", 5);
        } else if name > 1 && self.byte(self.at + 1 + name) == b';' {
            self.skip(name + 2, flag::SPACE);
        } else if next == b' ' && self.pending & flag::SPACE != 0 && self.pending & flag::CODE == 0
        {
            self.push_as("and", 1);
        } else {
            self.skip(1, flag::CODE);
        }
    }

    /// Passes over an HTML tag, keeping only its link.
    fn tag(&mut self) {
        let name_at = self.at + 1 + usize::from(self.byte(self.at + 1) == b'/');
        let name_end = name_at + self.run(name_at, 11, |byte| byte.is_ascii_alphanumeric());
        let name = self.text.get(name_at..name_end).unwrap_or_default().to_ascii_lowercase();
        let flags = match &name[..] {
            b"p" | b"div" | b"h1" | b"h2" | b"h3" | b"h4" | b"h5" | b"h6" | b"pre" | b"title"
            | b"tr" | b"para" => flag::PARAGRAPH | flag::LINE | flag::SPACE,
            b"br" | b"li" | b"ul" | b"ol" | b"dd" | b"dt" | b"dl" | b"td" | b"hr"
            | b"blockquote" => flag::SPACE,
            b"a" | b"b" | b"i" | b"u" | b"em" | b"strong" | b"span" | b"font" | b"tt" | b"code"
            | b"sup" | b"img" | b"center" | b"small" | b"big" | b"table" | b"tbody" | b"link"
            | b"ulink" | b"o" => 0,
            _ => return self.skip(1, flag::OPEN),
        };
        let end = name_end + self.run(name_end, LONGEST_TAG, |byte| byte != b'>' && byte != b'<');
        if self.byte(end) != b'>' || !b" \t\r\n/>:".contains(&self.byte(name_end)) {
            return self.skip(1, flag::OPEN);
        }
        self.pending |= flags;
        if let Some(link) = self.text[name_end..end].windows(5).position(|bytes| bytes == b"\"http")
        {
            let before = self.pending;
            self.at = name_end + link + 1;
            self.url();
            self.pending = before & flag::SPACE;
        }
        self.at = self.at.max(end + 1);
    }

    fn url(&mut self) {
        let start = self.at;
        let length = self.run(start, LONGEST_URL, |byte| {
            byte.is_ascii_graphic() && !b"\"'`<>()[]{}|\\,;*".contains(&byte)
        });
        let trailing = self.text[start..start + length]
            .iter()
            .rev()
            .take_while(|byte| b".:!?".contains(byte))
            .count();
        self.at += length - trailing;
        self.push(UNKNOWN_WORD, start, flag::URL | flag::SILENT);
    }

    /// Whether the word that ends here goes on as an address.
    fn starts_address(&self) -> bool {
        match self.byte(self.at) {
            b':' => self.text[self.at..].starts_with(b"://"),
            b'@' => self.byte(self.at + 1).is_ascii_alphabetic() && self.pending & flag::SLASH == 0,
            b'.' => {
                self.word == b"www"
                    || [b".org/", b".com/", b".net/"]
                        .iter()
                        .any(|end| self.text[self.at..].starts_with(*end))
            }
            _ => false,
        }
    }

    fn non_ascii(&mut self) {
        let Some(letter) = self.character(self.at) else { return self.skip(1, 0) };
        let length = letter.len_utf8();
        match letter {
            '©' => self.push_marker("c", length),
            '。' | '！' => self.skip(length, flag::STOP | flag::SPACE),
            '，' | '、' | '；' => self.skip(length, flag::COMMA),
            '：' => self.skip(length, flag::COLON),
            '“' | '”' | '‘' | '’' | '«' | '»' | '„' => self.skip(length, flag::QUOTE),
            '–' | '—' | '·' | '•' => self.skip(length, flag::BAR),
            '\u{2028}' | '\u{2029}' => self.line_break(length),
            _ if is_letter(letter) => self.word(),
            // Chinese and Japanese have no spaces, so each character is a word.
            _ if letter.is_alphabetic() => self.push_as(letter.encode_utf8(&mut [0; 4]), length),
            _ => self.skip(length, if letter.is_whitespace() { flag::SPACE } else { 0 }),
        }
    }

    fn push_marker(&mut self, word: &str, bytes: usize) {
        self.pending |= flag::SILENT | flag::OPEN;
        self.push_as(word, bytes);
    }

    fn character(&self, at: usize) -> Option<char> {
        let rest = self.text.get(at..)?;
        rest[..rest.len().min(4)].utf8_chunks().next()?.valid().chars().next()
    }

    /// Appends the letters at `at` to the word in lower case, and returns where they end.
    fn letters(&mut self, mut at: usize) -> usize {
        loop {
            let ascii = self.run(at, usize::MAX, |byte| byte.is_ascii_alphabetic());
            let kept = ascii.min((LONGEST_WORD + 1).saturating_sub(self.word.len()));
            self.word.extend(self.text[at..at + kept].iter().map(|byte| byte | 0x20));
            at += ascii;
            match (self.byte(at) >= 0x80).then(|| self.character(at)).flatten() {
                // Accents, and characters that do not show, must not split a word.
                Some(
                    unseen @ ('\u{ad}'
                    | '\u{300}'..='\u{36f}'
                    | '\u{200b}'..='\u{200d}'
                    | '\u{2060}'
                    | '\u{feff}'),
                ) => at += unseen.len_utf8(),
                Some(letter) if is_letter(letter) => {
                    for lower in
                        letter.to_lowercase().take(LONGEST_WORD.saturating_sub(self.word.len()))
                    {
                        self.word.extend(lower.encode_utf8(&mut [0; 4]).as_bytes());
                    }
                    at += letter.len_utf8();
                }
                _ => return at,
            }
        }
    }

    fn word(&mut self) {
        let start = self.at;
        self.word.clear();
        self.at = self.letters(start);
        if self.starts_address() {
            self.at = start + self.run(start, 1, |byte| !byte.is_ascii()) * (self.at - start);
            return self.url();
        }
        self.join_next_part();
        let (last, next) = (self.byte(self.at - 1), self.byte(self.at));
        if self.word.len() > 3 && last == b'v' && next.is_ascii_digit() {
            // The `v` of `GPLv2` is a word of its own.
            self.word.pop();
            self.at -= 1;
        }
        let written = &self.text[start..self.at];
        let mut flags = if written[0].is_ascii_uppercase() { flag::CAPITAL } else { 0 };
        if flags != 0 && !written.iter().any(u8::is_ascii_lowercase) {
            flags |= flag::UPPER;
        }
        let joined_before = start > 1
            && self.text[start - 1] == b'_'
            && self.text[start - 2].is_ascii_alphanumeric();
        if joined_before || (next == b'_' && self.byte(self.at + 1).is_ascii_alphanumeric()) {
            flags |= flag::IDENTIFIER;
        }
        // m4, batch files, Fortran and Texinfo start a comment with a word, and a script prints with one.
        let is_leader = match &self.word[..] {
            b"dnl" | b"rem" | b"echo" => true,
            b"c" => self.pending & flag::OPEN == 0 && next == b' ',
            _ => false,
        };
        if self.pending & flag::LINE != 0 && is_leader {
            self.pending &= !flag::AT;
            return;
        }
        if self.word == b"t" && self.pending & (flag::QUOTE | flag::SPACE) == flag::QUOTE {
            // The end of "don't" or "can't".
            self.word.splice(..0, *b"no");
            self.pending = flag::SPACE;
        }
        if self.is_marker() {
            flags |= flag::SILENT;
        }
        let id = if self.word.len() > LONGEST_WORD {
            UNKNOWN_WORD
        } else {
            (self.lookup)(&self.word, false)
        };
        self.push(id, start, flags);
    }

    fn is_marker(&self) -> bool {
        let is_version =
            self.word == b"v" && self.text[self.at..].iter().take(3).any(u8::is_ascii_digit);
        let is_roman =
            self.word.len() <= 4 && self.word.iter().all(|letter| b"ivx".contains(letter));
        (self.word.len() == 1 || is_roman) && !is_version
    }

    /// Makes one word of "non-commercial", and of a word that is hyphenated over a line end.
    fn join_next_part(&mut self) {
        let separator = self.byte(self.at);
        let is_prefix = match &self.word[..] {
            b"non" | b"sub" => b"- \n\r".contains(&separator),
            b"re" | b"co" => separator == b'-',
            _ => false,
        };
        if !is_prefix && separator != b'-' {
            return;
        }
        let gap = self.run(self.at, 120, |byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
        let next = self.at + gap;
        let breaks = self.text[self.at..next].iter().filter(|&&byte| byte == b'\n').count();
        if !self.byte(next).is_ascii_alphabetic() || !(breaks == 1 || (is_prefix && gap == 1)) {
            return;
        }
        let first_part = self.word.len();
        let end = self.letters(next);
        if is_prefix || (self.lookup)(&self.word, true) != UNKNOWN_WORD {
            self.at = end;
        } else {
            self.word.truncate(first_part);
        }
    }

    fn number(&mut self) {
        let start = self.at;
        loop {
            self.at += self.run(self.at, usize::MAX, |byte| byte.is_ascii_digit());
            if self.byte(self.at) != b'.' || !self.byte(self.at + 1).is_ascii_digit() {
                break;
            }
            self.at += 1;
        }
        let written = &self.text[start..self.at];
        let after_version = self.tokens.last().is_some_and(|last| {
            [&b"version"[..], b"v"]
                .iter()
                .any(|word| last.written(self.text).eq_ignore_ascii_case(word))
        });
        let after_break = self.pending
            & (flag::LINE | flag::STOP | flag::COLON | flag::SEMICOLON | flag::OPEN)
            != 0;
        let numbers_a_clause =
            matches!(self.byte(self.at), b'.' | b')' | b']') || written.contains(&b'.');
        let silent =
            if after_break && numbers_a_clause && !after_version { flag::SILENT } else { 0 };
        let id = (self.lookup)(plain_version(written), false);
        self.push(id, start, flag::NUMBER | silent);
    }
}

/// "2.0" and "2" are one version.
pub fn plain_version(mut written: &[u8]) -> &[u8] {
    while let Some(shorter) = written.strip_suffix(b".0").or(written.strip_suffix(b".00")) {
        written = shorter;
    }
    written
}

/// A letter of a script that puts spaces between words.
fn is_letter(letter: char) -> bool {
    letter < '\u{2e80}' && letter.is_alphabetic() && !matches!(letter, 'ª' | 'º')
}
