//! `// expect:` comments, which say what a buffer should hold.

mod report;

use first_kernel_types::Layout;
use first_kernel_words::counted;

use super::array::Array;
use super::buffer::{Blueprint, Buffer};
use super::description::{Argument, Claim, Constants, Contents, DataFile, Line, Size};
use super::fill;
use super::plan::{self, Plan};
use super::report::Refusal;
use super::value::Value;

pub struct Expectation {
    /// `None` for an exercise, whose reference solution says what to expect.
    line: Option<Line>,
    /// The launch after which it must hold, by its place in the plan.
    pub after: usize,
    /// By its place in the plan.
    buffer: usize,
    /// The first element that is compared.
    first: usize,
    right: Right,
    tolerance: Tolerance,
}

/// A difference may be `within` times the expected value, or times `scale` if that is larger.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub within: f64,
    pub scale: f64,
}

enum Right {
    Buffer(usize),
    Given(Box<Blueprint>),
}

/// One number that is not as expected.
struct Difference {
    element: usize,
    field: usize,
    /// `None` if it is unwritten.
    found: Option<Value>,
    wanted: Option<Value>,
}

impl Expectation {
    /// `None` if it is about launches that `--kernel` has left out. `launches` has those too.
    pub fn new(
        line: &Line,
        constants: &Constants,
        launches: &[Line],
        plan: &Plan,
    ) -> Result<Option<Self>, Refusal> {
        let above = launches.iter().rfind(|launch| launch.number < line.number).or(launches.last());
        let Some(after) =
            plan.steps.iter().position(|step| Some(step.line.number) == above.map(|it| it.number))
        else {
            return Ok(None);
        };
        let claim = line.parse_claim(constants);
        let Claim { buffer, first, right, tolerance } = claim.map_err(|reason| {
            Refusal::cannot_tell(format!("cannot read the `expect` comment: {reason}"))
        })?;
        let made = plan.buffers.iter().take_while(|one| one.line <= plan.steps[after].line.number);
        let made = Vec::from_iter(made);
        let place = |name: &str| made.iter().position(|one| one.name == name);
        let mut names = vec![&buffer];
        names.extend(if let Argument::Named(name) = &right { Some(name) } else { None });
        if let Some(name) = names.into_iter().find(|name| place(name).is_none()) {
            let known = Vec::from_iter(made.iter().map(|one| format!("`{}`", one.name)));
            let message = format!(
                "the launches above have made no buffer `{name}`, only {}",
                known.join(", ")
            );
            return if launches.len() > plan.steps.len() {
                Ok(None)
            } else {
                Err(Refusal::cannot_tell(message))
            };
        }

        let buffer = place(&buffer).unwrap_or_default();
        let left = made[buffer];
        let right = match right {
            Argument::Named(name) => Right::Buffer(place(&name).unwrap_or_default()),
            Argument::Literal(number) => {
                let len = if first.is_some() { 1 } else { left.len };
                Right::Given(Box::new(Blueprint {
                    len,
                    contents: Contents::Same(number),
                    ..left.clone()
                }))
            }
            Argument::New(recipe) if recipe.contents != Contents::Unwritten => {
                let size = if let Size::Listed { numbers, .. } = recipe.size {
                    Size::Listed { numbers, row: None }
                } else {
                    recipe.size
                };
                let (len, _) = plan::shape(size, &left.layout)?;
                let seed = recipe.seed.unwrap_or(left.seed);
                Right::Given(Box::new(Blueprint {
                    len,
                    contents: recipe.contents,
                    seed,
                    ..left.clone()
                }))
            }
            Argument::File(file) => Right::Given(from_file(&file, left, plan)?.into()),
            _ => {
                return Err(Refusal::cannot_tell(
                    "after `==`, give a number, a list, a file or a buffer's name",
                ));
            }
        };
        let other = match &right {
            Right::Buffer(index) => made[*index],
            Right::Given(given) => {
                fill::check(&given.contents, &given.layout).map_err(Refusal::cannot_tell)?;
                given
            }
        };
        check_sizes(left, first, other).map_err(Refusal::cannot_tell)?;
        Ok(Some(Self {
            line: Some(line.clone()),
            after,
            buffer,
            first: first.unwrap_or(0),
            right,
            tolerance: Tolerance { within: tolerance, scale: 1.0 },
        }))
    }

    /// For a buffer of a plan's only launch, and whatever it is then compared with.
    pub fn of_exercise(buffer: usize, tolerance: Tolerance) -> Self {
        Self { line: None, after: 0, buffer, first: 0, right: Right::Buffer(buffer), tolerance }
    }

    /// The elements that differ, in order.
    pub fn wrong_elements(&self, left: &Buffer, right: &Buffer) -> Vec<usize> {
        self.differences(left, right).iter().map(|one| one.element).collect()
    }

    /// In the order of the buffer.
    fn differences(&self, left: &Buffer, right: &Buffer) -> Vec<Difference> {
        let mut differences = Vec::new();
        let fields = left.blueprint.layout.fields.iter().zip(&right.blueprint.layout.fields);
        for index in 0..right.blueprint.len {
            let element = self.first + index;
            let compare = |(field, (own, other))| {
                let (found, wanted) = (left.value(element, own), right.value(index, other));
                (!self.accepts(found, wanted)).then_some(Difference {
                    element,
                    field,
                    found,
                    wanted,
                })
            };
            differences.extend(fields.clone().enumerate().find_map(compare));
        }
        differences
    }

    fn accepts(&self, found: Option<Value>, wanted: Option<Value>) -> bool {
        let (gap, size) = match (found, wanted) {
            (Some(Value::Whole(a)), Some(Value::Whole(b))) if self.line.is_none() => return a == b,
            (Some(Value::Whole(a)), Some(Value::Whole(b))) => (a.abs_diff(b) as f64, b as f64),
            (Some(a), Some(b)) if a.real().is_finite() && b.real().is_finite() => {
                (a.real() - b.real(), b.real())
            }
            (Some(a), Some(b)) => {
                return a.real() == b.real() || a.real().is_nan() && b.real().is_nan();
            }
            (found, wanted) => return found.is_none() && wanted.is_none(),
        };
        gap.abs() <= self.tolerance.within * size.abs().max(self.tolerance.scale)
    }
}

/// An array keeps its own type, so that `float`s can be compared with NumPy's `float64`s.
fn from_file(file: &DataFile, left: &Blueprint, plan: &Plan) -> Result<Blueprint, Refusal> {
    let array = Array::read(&file.path, plan.read_file).map_err(Refusal::cannot_tell)?;
    let mut layout = plan.layout_of(file.element.as_ref(), Some(&left.layout))?;
    if !array.is_picture {
        layout = Layout::of_numbers(&layout.name, array.number, layout.fields.len());
    }
    let recipe = array.recipe(file, &layout).map_err(|why| Refusal::cannot_tell(why.message))?;
    let (len, width) = plan::shape(recipe.size, &layout)?;
    if let (Some(own), Some(other)) = (left.width, width)
        && own != other
    {
        let (name, path) = (&left.name, &file.path);
        return Err(Refusal::cannot_tell(format!(
            "`{name}` has rows of {own}, and {path} has rows of {other}"
        )));
    }
    Ok(Blueprint { layout, len, contents: recipe.contents, ..left.clone() })
}

fn check_sizes(left: &Blueprint, first: Option<usize>, right: &Blueprint) -> Result<(), String> {
    if left.layout.fields.len() != right.layout.fields.len() {
        let [own, other] = [left, right].map(|one| &one.layout.name);
        return Err(format!("elements of `{own}` cannot be compared with elements of `{other}`"));
    }
    let has = format!("`{}` has {}", left.name, counted(left.len, "element"));
    match first {
        None if right.len != left.len => Err(format!(
            "{has}, and the other side has {}\nhelp: to compare only a part, give its first index, as in `{}[0] == [1, 2]`",
            first_kernel_words::commas(right.len),
            left.name
        )),
        Some(first) if first.saturating_add(right.len) > left.len => {
            Err(format!("{has}, and the expected ones go past its end"))
        }
        _ => Ok(()),
    }
}
