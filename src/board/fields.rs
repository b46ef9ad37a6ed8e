//! Fields for typed numbers and text.

use qboard_engine::numeral;
use qboard_lab::formats::{numbers, write};
use web_sys::{Element, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

/// A [`Field`] beside its label. One that `waits` is a count.
pub fn field_row(label: &'static str, value: f64, waits: bool, on_input: Callback<f64>) -> Html {
    html! { <div class="setting" key={label}><label><span>{ label }</span><Field {label} {value} {waits} is_count={waits} {on_input} /></label></div> }
}

#[derive(Properties, PartialEq)]
pub struct FieldProps {
    pub label: AttrValue,
    pub value: f64,
    pub on_input: Callback<f64>,
    /// For a number whose first digits alone would do harm, such as a size: it applies on Enter or on leaving.
    #[prop_or_default]
    pub waits: bool,
    #[prop_or_default]
    pub is_count: bool,
    /// What the arrow keys add or take away, if it is not a count.
    #[prop_or_default]
    pub notch: Option<f64>,
}

/// A number that applies as it is typed, and whose text is left alone meanwhile.
/// It is a text field, because a browser's own number field drops a decimal comma without a word.
#[function_component]
pub fn Field(&FieldProps { ref label, value, ref on_input, waits, is_count, notch }: &FieldProps) -> Html {
    let (input, typed_in) = (use_node_ref(), use_state_eq(|| false));
    // The value may answer an earlier keystroke, so it must not replace the text while that is being typed.
    use_effect_with((value, *typed_in), {
        let input = input.clone();
        move |&(_, is_typed_in)| {
            if let Some(input) = input.cast::<HtmlInputElement>().filter(|_| !is_typed_in) {
                input.set_value(&write::number(value));
                input.set_custom_validity("");
            }
        }
    });
    let (started, ended, before) = (typed_in.setter(), typed_in.setter(), use_mut_ref(|| value));
    if !*typed_in {
        before.replace(value);
    }
    let oninput = super::handlers::only(on_input, move |event: InputEvent| {
        started.set(true);
        // The first digits of a text that turns out to be no number must not stay in force.
        let number = typed_number(&event, is_count).or(Some(*before.borrow()).filter(|&before| before != value));
        number.filter(|_| !waits)
    });
    let onchange = super::handlers::only(on_input, move |event: Event| {
        let number = typed_number(&event, is_count);
        // Text that is no number stays, under the browser's own note of the cause.
        ended.set(!event.target_unchecked_into::<HtmlInputElement>().report_validity());
        number.filter(|_| waits)
    });
    let onkeydown = super::handlers::only(on_input, move |event: KeyboardEvent| {
        let sign = [("ArrowUp", 1.0), ("ArrowDown", -1.0)].into_iter().find(|(key, _)| *key == event.key())?.1;
        let next = value + sign * if is_count { 1.0 } else { notch? };
        event.prevent_default();
        typed_in.set(false);
        Some(if is_count { next.max(0.0) } else { numeral::read(&numeral::fixed(next, 9)) })
    });
    html! {
        <input ref={input} role="spinbutton" aria-valuenow={value.to_string()} aria-label={label} autocomplete="off" spellcheck="false"
            {oninput} {onchange} {onkeydown} />
    }
}

/// Reads the number in an event's field, and marks the field if there is none.
fn typed_number(event: &Event, is_count: bool) -> Option<f64> {
    let input: HtmlInputElement = event.target_unchecked_into();
    let text = input.value();
    let number =
        if is_count { numbers::read_count(&text) } else { numbers::read(&text, text.contains('.').then_some('.')) };
    input.set_custom_validity(&number.as_ref().err().map(ToString::to_string).unwrap_or_default());
    number.ok()
}

/// Keeps `text` in the field that is given the returned reference, except while that has the focus.
#[hook]
fn use_text(text: &str) -> NodeRef {
    let field = use_node_ref();
    use_effect_with(text.to_owned(), {
        let field = field.clone();
        move |text| {
            if let Some(field) = field.cast::<Element>().filter(|field| field.matches(":focus") == Ok(false)) {
                js_sys::Reflect::set(&field, &"value".into(), &text.into()).expect("a field has a value");
            }
        }
    });
    field
}

#[derive(Properties, PartialEq)]
pub struct TextLineProps {
    pub text: String,
    pub hint: AttrValue,
    pub on_input: Callback<String>,
}

/// A line of text that applies as it is typed, and is left alone while it has the focus.
#[function_component]
pub fn TextLine(TextLineProps { text, hint, on_input }: &TextLineProps) -> Html {
    let input = use_text(text);
    let oninput = on_input.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! { <input ref={input} placeholder={hint} spellcheck="false" {oninput} /> }
}

#[derive(Properties, PartialEq)]
pub struct TextBoxProps {
    pub label: AttrValue,
    pub text: String,
    pub hint: AttrValue,
    pub rows: u32,
    pub on_input: Callback<String>,
}

/// Text that applies after each whole word, and is left alone while it has the focus.
#[function_component]
pub fn TextBox(TextBoxProps { label, text, hint, rows, on_input }: &TextBoxProps) -> Html {
    let area = use_text(text);
    let typed = |event: &Event| event.target_unchecked_into::<HtmlTextAreaElement>().value();
    let oninput = super::handlers::only(on_input, move |event: InputEvent| {
        let is_whole = |text: &String| {
            text.matches('(').count() == text.matches(')').count()
                && (text.is_empty() || text.ends_with([' ', '\n', ')']))
        };
        Some(typed(&event)).filter(|text| is_whole(text) || event.input_type() == "insertFromPaste")
    });
    let onchange = on_input.reform(move |event: Event| typed(&event));
    html! { <textarea ref={area} rows={rows.to_string()} aria-label={label} placeholder={hint} spellcheck="false" {oninput} {onchange} /> }
}

#[derive(Properties, PartialEq)]
pub struct NameProps {
    pub name: String,
    pub on_rename: Callback<String>,
}

/// A student's name, which turns into a field when it is pressed.
#[function_component]
pub fn Name(NameProps { name, on_rename }: &NameProps) -> Html {
    let (is_open, field) = (use_state_eq(|| false), use_node_ref());
    use_effect_with(*is_open, {
        let (field, name) = (field.clone(), name.clone());
        move |_| {
            if let Some(field) = field.cast::<HtmlInputElement>() {
                field.set_value(&name);
                field.focus().expect("a field takes the focus");
                field.select();
            }
        }
    });
    if !*is_open {
        let (open, name) =
            (is_open.setter().to_callback().reform(|_| true), if name.is_empty() { "Add a name" } else { name });
        return html! { <button class="rename" title="Correct whose this is" onclick={open}>{ name }</button> };
    }
    let onchange = on_rename.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().value());
    let old = name.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let field: HtmlInputElement = event.target_unchecked_into();
        match event.key().as_str() {
            "Enter" => {}
            "Escape" => field.set_value(&old),
            _ => return,
        }
        event.stop_propagation();
        field.blur().expect("a field gives up the focus");
    };
    html! { <input ref={field} aria-label="Student" {onchange} {onkeydown} onblur={is_open.setter().to_callback().reform(|_| false)} /> }
}
