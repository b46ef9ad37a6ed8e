use qboard_scene::{Ink, Mark, Rect, Scene, Shape, Stage, svg, tex, tikz};

const STAGE: Stage = Stage { width: 100.0, height: 50.0, em: 10.0 };
const AWKWARD: &str = "</script><b>50%_&";

fn scene() -> Scene {
    let mut scene = Scene::default();
    scene.dash(Shape::Circle((10.0, 20.0), 5.0), Ink::GAIN.faded(0.5), 2.0);
    scene.text(AWKWARD, (50.0, 25.0), 10.0).bold();
    let rect = Rect { x: 0.0, y: 0.0, width: 40.0, height: 10.0 };
    scene.marks.push(Mark::Mask { rect, columns: 4, opacities: vec![0, 255, 255, 0], paint: Ink::WALL.into() });
    scene
}

#[test]
fn svg_has_each_mark_and_text_as_text() {
    let svg = svg::write(&scene(), STAGE, "a\0b", &|_| [1, 2, 255], "");
    for part in [
        "<title>a b</title>",
        r##"<circle cx="10" cy="20" r="5" fill="none" stroke="#0102ff" opacity="0.5" stroke-width="2" stroke-dasharray="5.2 4.4"/>"##,
        ">&lt;/script&gt;&lt;b&gt;50%_&amp;</text>",
        r#"<rect x="10" y="0" width="20" height="10""#,
    ] {
        assert!(svg.contains(part), "{part} is not in {svg}");
    }
}

#[test]
fn tikz_has_each_mark_and_text_as_text() {
    let tikz = tikz::write(&scene(), STAGE, &[], &|_| [1, 2, 255]);
    for part in [
        r"\definecolor{qgain}{RGB}{1,2,255}",
        "(10,20) circle[radius=15.35pt]",
        r"\textless{}/script\textgreater{}\textless{}b\textgreater{}50\%\_\&}",
        r"\fill[qwall] (10,0) rectangle (30,10);",
    ] {
        assert!(tikz.contains(part), "{part} is not in {tikz}");
    }
}

#[test]
fn tex_spells_what_pdflatex_cannot_read() {
    assert_eq!(tex::text("γ−é\\"), r"$\gamma ${}$-${}é\textbackslash{}");
    assert_eq!(tex::text("中"), r"\ifdefined\Umathcode 中\else[U+4E2D]\fi{}");
}
