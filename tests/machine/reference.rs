//! A tiny interpreter to check the machine against. It favours being obviously right: terms are
//! trees, bindings are a stack, and every goal takes its continuation as a closure.

use std::rc::Rc;

use oxylog::Term;

/// Why a search stopped early.
pub enum Stop {
    /// To the clause or call with this number.
    Cut(usize),
    /// A ball, and how many `catch/3` calls had already exited when it was thrown.
    Throw(Term, usize),
    /// The run is too long or made a cyclic term, so it is not compared.
    GiveUp,
}

type Step = Result<(), Stop>;
type Next<'a> = &'a mut dyn FnMut(&mut Interpreter) -> Step;

#[derive(Default)]
pub struct Interpreter {
    /// A clause is its head, its body, and whether it is still there.
    clauses: Vec<Rc<(Term, Term, std::cell::Cell<bool>)>>,
    bindings: Vec<(usize, Term)>,
    fresh: usize,
    steps: usize,
}

fn throw(formal: &str) -> Stop {
    Stop::Throw(Term::compound("error", [Term::atom(formal), Term::atom("context")]), 0)
}

fn map_variables(term: &Term, change: &mut impl FnMut(usize) -> Term) -> Term {
    match term {
        Term::Variable(number) => change(*number),
        Term::Compound(name, arguments) => {
            Term::compound(name.clone(), arguments.iter().map(|inner| map_variables(inner, change)))
        }
        _ => term.clone(),
    }
}

impl Interpreter {
    pub fn add(&mut self, head: Term, body: Term) {
        self.clauses.push(Rc::new((head, body, true.into())));
    }

    /// The term with its bindings filled in.
    pub fn value(&self, term: &Term) -> Term {
        let bound = |number| self.bindings.iter().find(|binding| binding.0 == number);
        map_variables(term, &mut |number| {
            bound(number).map_or(Term::Variable(number), |binding| self.value(&binding.1))
        })
    }

    fn number(&mut self) -> usize {
        self.fresh += 1;
        1000 + self.fresh
    }

    fn rename(&mut self, term: &Term) -> Term {
        let mut names = std::collections::HashMap::new();
        map_variables(term, &mut |old| {
            Term::Variable(*names.entry(old).or_insert_with(|| self.number()))
        })
    }

    fn unify(&mut self, left: &Term, right: &Term) -> Result<bool, Stop> {
        match (self.value(left), self.value(right)) {
            (left, right) if left == right => Ok(true),
            (Term::Variable(number), value) | (value, Term::Variable(number)) => {
                let mut size = 0;
                map_variables(&value, &mut |other| {
                    size += if other == number { 100 } else { 1 };
                    Term::Variable(other)
                });
                self.bindings.push((number, value));
                if size < 100 { Ok(true) } else { Err(Stop::GiveUp) }
            }
            (Term::Compound(f, lefts), Term::Compound(g, rights))
                if f == g && lefts.len() == rights.len() =>
            {
                lefts
                    .iter()
                    .zip(&rights)
                    .try_fold(true, |so_far, (left, right)| Ok(so_far && self.unify(left, right)?))
            }
            _ => Ok(false),
        }
    }

    fn unify_then(&mut self, left: &Term, right: &Term, next: Next) -> Step {
        let mark = self.bindings.len();
        let result =
            self.unify(left, right).and_then(|unified| if unified { next(self) } else { Ok(()) });
        self.bindings.truncate(mark);
        result
    }

    fn evaluate(&self, term: &Term) -> Result<i64, Stop> {
        match (term, term.as_compound()) {
            (Term::Integer(value), _) => Ok(*value),
            (_, Some(("+", [left, right]))) => Ok(self.evaluate(left)? + self.evaluate(right)?),
            (_, Some(("-", [left, right]))) => Ok(self.evaluate(left)? - self.evaluate(right)?),
            // A list of one number is that number.
            (_, Some((".", _))) => Err(Stop::GiveUp),
            _ => Err(throw("arithmetic")),
        }
    }

    /// Runs `work` with a cut of its own.
    fn opaque(&mut self, work: impl FnOnce(&mut Interpreter, usize) -> Step) -> Step {
        let own = self.number();
        work(self, own).or_else(|stop| {
            if matches!(stop, Stop::Cut(to) if to == own) { Ok(()) } else { Err(stop) }
        })
    }

    pub fn call(&mut self, goal: &Term, next: Next) -> Step {
        self.opaque(|this, cut| this.solve(goal, cut, next))
    }

    fn if_then_else(
        &mut self,
        [condition, then, otherwise]: [&Term; 3],
        commits: bool,
        cut: usize,
        next: Next,
    ) -> Step {
        let mut held = false;
        self.opaque(|this, own| {
            this.call(condition, &mut |this| {
                held = true;
                this.solve(then, cut, next)?;
                if commits { Err(Stop::Cut(own)) } else { Ok(()) }
            })
        })?;
        if held { Ok(()) } else { self.solve(otherwise, cut, next) }
    }

    fn solve(&mut self, goal: &Term, cut: usize, next: Next) -> Step {
        self.steps += 1;
        if self.steps > 1500 {
            return Err(Stop::GiveUp);
        }
        let goal = self.value(goal);
        let (yes, no) = (Term::atom("true"), Term::atom("fail"));
        let holds = match goal.as_compound().expect("a generated goal is callable") {
            ("true", []) => true,
            ("fail", []) => false,
            ("var", [term]) => term.is_variable(),
            ("nonvar", [term]) => !term.is_variable(),
            ("integer", [term]) => matches!(term, Term::Integer(_)),
            ("compound", [term]) => matches!(term, Term::Compound(..)),
            ("==", [left, right]) => left == right,
            ("\\==", [left, right]) => left != right,
            (name @ ("<" | ">=" | "=:="), [left, right]) => {
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                [("<", left < right), (">=", left >= right), ("=:=", left == right)]
                    .contains(&(name, true))
            }
            ("assertz", [fact]) => {
                self.add(fact.clone(), yes);
                true
            }
            ("!", []) => return next(self).and(Err(Stop::Cut(cut))),
            ("=", [left, right]) => return self.unify_then(left, right, next),
            ("is", [result, expression]) => {
                return self.unify_then(result, &self.evaluate(expression)?.into(), next);
            }
            (",", [first, second]) => {
                return self.solve(first, cut, &mut |this| this.solve(second, cut, next));
            }
            (";", [either, or]) => {
                return match either.as_compound() {
                    Some((arrow @ ("->" | "*->"), [condition, then])) => {
                        self.if_then_else([condition, then, or], arrow == "->", cut, next)
                    }
                    _ => self.solve(either, cut, next).and_then(|()| self.solve(or, cut, next)),
                };
            }
            ("->", [condition, then]) => {
                return self.if_then_else([condition, then, &no], true, cut, next);
            }
            ("once", [inner]) => return self.if_then_else([inner, &yes, &no], true, cut, next),
            ("\\+", [inner]) => return self.if_then_else([inner, &no, &yes], true, cut, next),
            ("\\=", parts) => {
                return self.if_then_else(
                    [&Term::compound("=", parts), &no, &yes],
                    true,
                    cut,
                    next,
                );
            }
            ("call", [inner]) => return self.call(inner, next),
            ("throw", [ball]) => return Err(Stop::Throw(self.rename(ball), 0)),
            ("catch", [inner, catcher, recovery]) => {
                return self.catch(inner, catcher, recovery, next);
            }
            ("findall", [template, inner, list]) => {
                let mut found = Vec::new();
                self.call(inner, &mut |this| {
                    found.push(this.rename(&this.value(template)));
                    Ok(())
                })?;
                let found = found
                    .into_iter()
                    .rev()
                    .fold(Term::atom("[]"), |rest, item| Term::compound(".", [item, rest]));
                return self.unify_then(list, &found, next);
            }
            ("retract", [fact]) => return self.each_clause(fact, true, next),
            _ => return self.each_clause(&goal, false, next),
        };
        if holds { next(self) } else { Ok(()) }
    }

    fn catch(&mut self, goal: &Term, catcher: &Term, recovery: &Term, next: Next) -> Step {
        let exited = |stop| {
            if let Stop::Throw(ball, count) = stop { Stop::Throw(ball, count + 1) } else { stop }
        };
        match self.call(goal, &mut |this| next(this).map_err(exited)) {
            Err(Stop::Throw(ball, 0)) => {
                let mut caught = false;
                self.unify_then(catcher, &ball, &mut |this| {
                    caught = true;
                    this.call(recovery, next)
                })?;
                if caught { Ok(()) } else { Err(Stop::Throw(ball, 0)) }
            }
            Err(Stop::Throw(ball, count)) => Err(Stop::Throw(ball, count - 1)),
            other => other,
        }
    }

    fn each_clause(&mut self, goal: &Term, erases: bool, next: Next) -> Step {
        let visible: Vec<_> =
            self.clauses.iter().filter(|clause| clause.2.get()).cloned().collect();
        let name = goal.as_compound().map(|(name, _)| name);
        self.opaque(|this, cut| {
            for clause in
                visible.iter().filter(|clause| clause.0.as_compound().map(|(name, _)| name) == name)
            {
                let renamed = this.rename(&Term::compound(":-", [&clause.0, &clause.1]));
                let parts = renamed.as_compound().expect("a clause").1;
                this.unify_then(goal, &parts[0], &mut |this| {
                    clause.2.set(clause.2.get() && !erases);
                    this.solve(&parts[1], cut, next)
                })?;
            }
            Ok(())
        })
    }
}
