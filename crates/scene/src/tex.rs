//! Text for LaTeX, such that plain pdfLaTeX sets it with no package.

const SYMBOLS: [(char, &str); 37] = [
    ('−', "-"),
    ('×', r"\times "),
    ('·', r"\cdot "),
    ('′', "'"),
    ('≈', r"\approx "),
    ('≥', r"\geq "),
    ('≤', r"\leq "),
    ('←', r"\leftarrow "),
    ('→', r"\rightarrow "),
    ('↑', r"\uparrow "),
    ('↓', r"\downarrow "),
    ('±', r"\pm "),
    ('√', r"\surd "),
    ('∑', r"\sum "),
    ('∼', r"\sim "),
    ('…', r"\ldots "),
    ('∞', r"\infty "),
    ('°', r"^\circ "),
    ('α', r"\alpha "),
    ('β', r"\beta "),
    ('γ', r"\gamma "),
    ('δ', r"\delta "),
    ('ε', r"\varepsilon "),
    ('η', r"\eta "),
    ('θ', r"\theta "),
    ('λ', r"\lambda "),
    ('μ', r"\mu "),
    ('π', r"\pi "),
    ('σ', r"\sigma "),
    ('ρ', r"\rho "),
    ('ω', r"\omega "),
    ('Σ', r"\Sigma "),
    ('ŷ', r"\hat{y}"),
    ('τ', r"\tau "),
    ('φ', r"\phi "),
    ('Δ', r"\Delta "),
    ('⁻', "^{-}"),
];
/// Latin letters that the default font encoding lacks.
const UNSETTABLE: &str = "ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

/// A character's command in mathematics, if it has one.
pub fn symbol(character: char) -> Option<&'static str> {
    SYMBOLS.iter().find(|(known, _)| *known == character).map(|(_, command)| *command)
}

/// Any text as text. A character that pdfLaTeX would stop at is left to XeLaTeX and LuaLaTeX, and otherwise numbered.
pub fn text(text: &str) -> String {
    let escape = |character: char| match character {
        '%' | '&' | '#' | '$' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '"' => r"\texttt{\char34}".into(),
        // These would join their neighbours in ligatures.
        '-' | '`' | '\'' => format!("{{}}{character}{{}}"),
        '€' => r"\texteuro{}".into(),
        '\u{a0}' => "~".into(),
        _ if character.is_control() => " ".into(),
        _ => match (symbol(character), "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == character)) {
            (Some(command), _) => format!("${command}${{}}"),
            (_, Some(digit)) => format!("$^{digit}${{}}"),
            _ if matches!(character, ' '..='~' | 'À'..='ž' | '–' | '‘' | '’' | '“' | '”')
                && !UNSETTABLE.contains(character) =>
            {
                character.into()
            }
            _ => format!("\\ifdefined\\Umathcode {character}\\else[U+{:X}]\\fi{{}}", u32::from(character)),
        },
    };
    text.chars().map(escape).collect()
}
