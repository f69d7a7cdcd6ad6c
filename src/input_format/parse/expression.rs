//! Expressions, checked and brought down to integer arithmetic as they are read.

use super::lexer::{MOST_DIGITS, Token};
use super::names::{KEYWORDS, Type};
use super::{Parsed, Parser, Span, error};
use crate::input_format::MOST_EXPRESSION_DEPTH;
use crate::input_format::syntax::{Expr, ItemId, Op, Quoted, element_of};
use crate::text::did_you_mean;

const FUNCTIONS: [&str; 8] = ["abs", "count", "gcd", "len", "max", "min", "pow", "sum"];

#[derive(Debug, Clone, PartialEq, Eq)]
enum Kind {
    /// With so many decimal places.
    Number(u32),
    Condition,
    Word(ItemId),
    Literal(String),
    /// Already complained of, so that it passes for anything.
    Wrong,
}

#[derive(Clone)]
struct Typed {
    expr: Expr,
    kind: Kind,
    span: Span,
}

impl Typed {
    fn wrong(span: Span) -> Self {
        // Not a constant, so that no check of constant bounds complains of it again.
        Self { expr: Expr::Slot(0), kind: Kind::Wrong, span }
    }

    fn digits(&self) -> u32 {
        if let Kind::Number(digits) = self.kind { digits } else { 0 }
    }
}

impl Parser<'_> {
    pub(super) fn integer(&mut self) -> Parsed<Quoted> {
        let value = self.expression()?;
        self.quoted(value, 0)
    }

    /// A number in its own decimal places.
    pub(super) fn number(&mut self) -> Parsed<(Quoted, Span)> {
        let value = self.expression()?;
        let (digits, span) = (value.digits(), value.span.clone());
        Ok((self.quoted(value, digits)?, span))
    }

    pub(super) fn rescale(&mut self, number: Quoted, span: Span, digits: u32) -> Parsed<Quoted> {
        self.quoted(Typed { expr: number.expr, kind: Kind::Number(number.digits), span }, digits)
    }

    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        let value = self.expression()?;
        Ok(self.as_condition(value))
    }

    /// Joins two expressions, and works out at once what is constant.
    pub(super) fn join(&self, op: Op, left: Expr, right: Expr, span: &Span) -> Parsed<Expr> {
        if let (Some(left), Some(right)) = (left.constant(), right.constant()) {
            let value = op.apply(left, right).map_err(|why| error(span.clone(), why.to_string()));
            return value.map(Expr::Constant);
        }
        let joined = Expr::Binary(op, left.into(), right.into());
        if joined.depth() > MOST_EXPRESSION_DEPTH {
            Err(too_deep(span.clone()))
        } else {
            Ok(joined)
        }
    }

    fn quoted(&mut self, value: Typed, digits: u32) -> Parsed<Quoted> {
        let text = self.quote(&value.span);
        Ok(Quoted { expr: self.as_number(value, digits)?, text, digits })
    }

    fn as_number(&mut self, value: Typed, digits: u32) -> Parsed<Expr> {
        let message = match value.kind {
            Kind::Number(own) if own < digits => {
                let unit = Expr::Constant(10_i128.pow(digits - own));
                return self.join(Op::Multiply, value.expr, unit, &value.span);
            }
            Kind::Number(own) if own == digits => return Ok(value.expr),
            Kind::Wrong => return Ok(value.expr),
            Kind::Number(_) if digits == 0 => "expected an integer here".into(),
            Kind::Number(_) => format!("this has more than {digits} decimal places"),
            Kind::Condition => "expected a number, found a condition".into(),
            Kind::Word(_) | Kind::Literal(_) => "expected a number, found a word".into(),
        };
        self.complain(value.span.clone(), message);
        Ok(Typed::wrong(value.span).expr)
    }

    fn as_condition(&mut self, value: Typed) -> Expr {
        if !matches!(value.kind, Kind::Condition | Kind::Wrong) {
            self.complain(value.span, "expected a condition, such as `N <= 10`");
        }
        value.expr
    }

    fn expression(&mut self) -> Parsed<Typed> {
        self.nested(|parser| parser.chain(&[("or", Op::Or)], Self::conjunction))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<Typed>) -> Parsed<Typed> {
        if self.expression_depth == MOST_EXPRESSION_DEPTH {
            return Err(too_deep(self.here()));
        }
        self.expression_depth += 1;
        let value = parse(self);
        self.expression_depth -= 1;
        value
    }

    fn chain(
        &mut self,
        operators: &[(&str, Op)],
        operand: fn(&mut Self) -> Parsed<Typed>,
    ) -> Parsed<Typed> {
        let mut left = operand(self)?;
        while let Some(&(_, op)) = operators.iter().find(|(word, _)| self.eat(word)) {
            let right = operand(self)?;
            left = self.combine(op, left, right)?;
        }
        Ok(left)
    }

    fn conjunction(&mut self) -> Parsed<Typed> {
        self.chain(&[("and", Op::And)], Self::negation)
    }

    fn negation(&mut self) -> Parsed<Typed> {
        let start = self.here();
        if !self.eat("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        let (operand, span) = (self.as_condition(operand), self.since(&start));
        let expr = self.join(Op::Equal, operand, Expr::Constant(0), &span)?;
        Ok(Typed { expr, kind: Kind::Condition, span })
    }

    /// `a < b <= c` means `a < b and b <= c`.
    fn comparison(&mut self) -> Parsed<Typed> {
        const COMPARISONS: [(&str, Op); 6] = [
            ("<", Op::Less),
            (">", Op::Less),
            ("<=", Op::LessOrEqual),
            (">=", Op::LessOrEqual),
            ("==", Op::Equal),
            ("!=", Op::Unequal),
        ];
        let (mut left, mut all) = (self.addition()?, None);
        while let Some((symbol, op)) = COMPARISONS.into_iter().find(|(word, _)| self.eat(word)) {
            let right = self.addition()?;
            let one = match symbol.starts_with('>') {
                true => self.combine(op, right.clone(), left)?,
                false => self.combine(op, left, right.clone())?,
            };
            all = Some(if let Some(all) = all { self.combine(Op::And, all, one)? } else { one });
            left = right;
        }
        if self.at("=") {
            return Err(error(self.here(), "write `==` to compare"));
        }
        Ok(all.unwrap_or(left))
    }

    fn addition(&mut self) -> Parsed<Typed> {
        self.chain(&[("+", Op::Add), ("-", Op::Subtract)], Self::multiplication)
    }

    fn multiplication(&mut self) -> Parsed<Typed> {
        self.chain(&[("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)], Self::operand)
    }

    fn combine(&mut self, op: Op, left: Typed, right: Typed) -> Parsed<Typed> {
        let span = left.span.start.min(right.span.start)..left.span.end.max(right.span.end);
        if left.kind == Kind::Wrong || right.kind == Kind::Wrong {
            return Ok(Typed::wrong(span));
        }
        let (a, b) = (left.digits(), right.digits());
        let (kind, left, right) = match (op, &left.kind, &right.kind) {
            (Op::And | Op::Or, ..) => {
                (Kind::Condition, self.as_condition(left), self.as_condition(right))
            }
            (Op::Equal | Op::Unequal, Kind::Word(item), Kind::Literal(word)) => {
                (Kind::Condition, left.expr, self.place_of(word, *item, right.span))
            }
            (Op::Equal | Op::Unequal, Kind::Literal(_), Kind::Word(_)) => {
                return self.combine(op, right, left);
            }
            _ => {
                let (kind, a, b) = match op {
                    Op::Multiply if a + b > 2 * MOST_DIGITS => {
                        return Err(error(span, "this has too many decimal places"));
                    }
                    Op::Multiply => (Kind::Number(a + b), a, b),
                    Op::Divide | Op::Remainder | Op::Power | Op::Gcd => (Kind::Number(0), 0, 0),
                    Op::Less | Op::LessOrEqual | Op::Equal | Op::Unequal => {
                        (Kind::Condition, a.max(b), a.max(b))
                    }
                    _ => (Kind::Number(a.max(b)), a.max(b), a.max(b)),
                };
                (kind, self.as_number(left, a)?, self.as_number(right, b)?)
            }
        };
        Ok(Typed { expr: self.join(op, left, right, &span)?, kind, span })
    }

    fn place_of(&mut self, word: &str, item: ItemId, span: Span) -> Expr {
        let place = self.words(item).iter().position(|known| known == word);
        if place.is_none() {
            let (name, words) = (&self.items[item].label, self.words(item).join(", "));
            self.complain(span, format!("`{name}` is never \"{word}\"; it is one of {words}"));
        }
        Expr::Constant(place.unwrap_or(0) as i128)
    }

    fn operand(&mut self) -> Parsed<Typed> {
        let span = self.here();
        let zero = Typed { expr: Expr::Constant(0), kind: Kind::Number(0), span: span.clone() };
        if self.eat("-") {
            let operand = self.nested(Self::operand)?;
            return self.combine(Op::Subtract, zero, operand);
        }
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(Typed { span: self.since(&span), ..inner });
        }
        let value = match self.peek().clone() {
            Token::Number(value, digits) => {
                Typed { expr: Expr::Constant(value), kind: Kind::Number(digits), span }
            }
            Token::Text(word) => Typed { kind: Kind::Literal(word), ..zero },
            Token::Name(name) if !KEYWORDS.contains(&name) => {
                self.advance();
                let value =
                    if self.eat("(") { self.call(name, zero) } else { self.name(name, span) };
                return value.inspect(|value| self.witness(value));
            }
            _ => return Err(self.expected("a number or a name")),
        };
        self.advance();
        Ok(value)
    }

    fn witness(&mut self, value: &Typed) {
        let plain = matches!(value.expr, Expr::Slot(_) | Expr::Total(_) | Expr::Index(..));
        let known = self.witnesses.iter().any(|known| known.expr == value.expr);
        if let (Kind::Number(digits), true) = (&value.kind, plain && !known && !self.in_total) {
            let text = self.quote(&value.span);
            self.witnesses.push(Quoted { expr: value.expr.clone(), text, digits: *digits });
        }
    }

    fn name(&mut self, name: &str, start: Span) -> Parsed<Typed> {
        let found = self.resolve(name, &start);
        let index = self.eat("[").then(|| self.integer()).transpose()?;
        if index.is_some() {
            self.expect("]")?;
        }
        let span = self.since(&start);
        let Some((slot, kind)) = found else { return Ok(Typed::wrong(span)) };
        let typed = |expr, kind| Ok(Typed { expr, kind, span: span.clone() });
        let message = match (kind, index) {
            (Type::List, Some(index)) => {
                let lists = self.items.iter_mut().filter(|item| item.slot == slot);
                lists.for_each(|list| list.role.indexed = true);
                return typed(Expr::Index(slot, index.expr.into()), Kind::Number(0));
            }
            (_, Some(_)) => format!("`{name}` is not a list, so it has no elements"),
            (Type::Number(digits), _) => return typed(Expr::Slot(slot), Kind::Number(digits)),
            (Type::Word(item), _) => return typed(Expr::Slot(slot), Kind::Word(item)),
            (Type::List, _) if self.in_total => {
                return typed(Expr::Slot(element_of(slot)), Kind::Number(0));
            }
            (Type::List, _) => format!(
                "`{name}` is a list; use `{name}[1]`, `len({name})`, `sum({name})` or `max({name})`"
            ),
            (Type::Text, _) => format!("`{name}` is a string; only `len({name})` can be used"),
            (Type::Opaque, _) => format!("`{name}` has no value that an expression can use"),
        };
        self.complain(span.clone(), message);
        Ok(Typed::wrong(span))
    }

    /// The rest of a call, after its `(`. `zero` is a zero with the span of the function's name.
    fn call(&mut self, function: &str, zero: Typed) -> Parsed<Typed> {
        let start = zero.span.clone();
        let extreme = if function == "min" { Op::Min } else { Op::Max };
        let value = match function {
            "len" => self.length()?,
            "sum" | "count" => self.totalled(Op::Add, function == "count", &start)?,
            "min" | "max" if self.after_argument() != Some(",") => {
                self.totalled(extreme, false, &start)?
            }
            "min" | "max" => self.chain(&[(",", extreme)], Self::expression)?,
            "abs" => {
                let operand = self.expression()?;
                self.combine(Op::Distance, operand, zero)?
            }
            "pow" | "gcd" => {
                let left = self.expression()?;
                self.expect(",")?;
                let right = self.expression()?;
                self.combine(if function == "pow" { Op::Power } else { Op::Gcd }, left, right)?
            }
            _ => {
                let hint = did_you_mean(function, FUNCTIONS)
                    .unwrap_or_else(|| format!("there are {}", FUNCTIONS.join(", ")));
                return Err(error(start, format!("unknown function `{function}`; {hint}")));
            }
        };
        self.expect(")")?;
        Ok(Typed { span: self.since(&start), ..value })
    }

    /// The `,` or `)` that ends the argument which starts at the next token.
    pub(super) fn after_argument(&self) -> Option<&'static str> {
        let mut open = 0_usize;
        for (token, _) in &self.tokens[self.next..] {
            match token {
                Token::Symbol(end @ ("," | ")")) if open == 0 => return Some(end),
                Token::Symbol("(") => open += 1,
                Token::Symbol(")") => open -= 1,
                _ => {}
            }
        }
        None
    }

    fn length(&mut self) -> Parsed<Typed> {
        let (name, span) = self.word("the name of a string or a list")?;
        match self.resolve(name, &span) {
            Some((slot, Type::Text | Type::List)) => {
                return Ok(Typed { expr: Expr::Slot(slot), kind: Kind::Number(0), span });
            }
            Some(_) => self.complain(span.clone(), format!("`{name}` is not a string or a list")),
            None => {}
        }
        Ok(Typed::wrong(span))
    }

    fn totalled(&mut self, op: Op, counts: bool, start: &Span) -> Parsed<Typed> {
        if std::mem::replace(&mut self.in_total, true) {
            return Err(error(start.clone(), "a total cannot stand inside another"));
        }
        let complaints = self.errors.len();
        let value = self.expression()?;
        self.in_total = false;
        let (digits, span) = (value.digits(), value.span.clone());
        let term = if counts { self.as_condition(value) } else { self.as_number(value, digits)? };
        if self.errors.len() > complaints {
            return Ok(Typed::wrong(span));
        }
        let expr = Expr::Total(self.total(op, term, span.clone())?);
        Ok(Typed { expr, kind: Kind::Number(digits), span })
    }
}

fn too_deep(span: Span) -> crate::input_format::FormatError {
    error(span, format!("an expression may nest {MOST_EXPRESSION_DEPTH} deep at most"))
}
