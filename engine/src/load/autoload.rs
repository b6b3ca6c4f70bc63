//! The libraries written in Prolog: embedded as text, and loaded when first needed.
//!
//! Loading one runs no Prolog code, so it can happen in the middle of a call. A library therefore
//! has only declarations for directives. Its text is read with the default syntax, whatever the
//! user has changed, and with its `$` names private. One that declares the module `system` adds to
//! that module. The code of any other goes into the private twin of its module's name.

use std::sync::OnceLock;

use super::declare::{self, Declaration};
use crate::compile::PredicateId;
use crate::diagnostic::Diagnostic;
use crate::machine::{Machine, State};
use crate::program::{Kind, Origin, Placement};
use crate::syntax::{Reader, Syntax, grammar};
use crate::term::{Atom, AtomMarks, Cell, Fault, Functor, Map, Result, Terms, known};

#[derive(Clone, Copy)]
pub struct Library {
    /// As in `use_module(library(Name))`.
    pub name: &'static str,
    /// Opens with `:- module(Name, Exports).`
    pub text: &'static str,
    /// Defines the module's predicates that are written in Rust.
    pub install: Option<fn(&mut Machine, Atom) -> Result<()>>,
}

/// Which library exports each name and arity; the first, if several do.
type Exporters = Map<String, Vec<(usize, &'static Library)>>;

#[derive(Clone, Default)]
pub struct Libraries {
    pub all: &'static [Library],
    loaded: Vec<(&'static str, Atom)>,
    syntax: Option<Syntax>,
}

impl State for Libraries {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        let operators = self.syntax.iter().flat_map(|syntax| syntax.operators.iter());
        operators.for_each(|(name, _)| marks.atom(name));
    }
}

/// Gives a new machine its libraries, and loads the first.
pub fn install(m: &mut Machine, all: &'static [Library]) {
    let syntax = Some(Syntax { has_private_names: true, ..m.syntax.clone() });
    *m.state() = Libraries { all, loaded: Vec::new(), syntax };
    load(m, &all[0]);
}

/// Every engine has the same libraries, so a process reads their headers once.
pub fn exports(m: &mut Machine) -> &'static Exporters {
    static EXPORTERS: OnceLock<Exporters> = OnceLock::new();
    let read = |m: &mut Machine| {
        let (mut exporters, mut atoms) = (Exporters::default(), m.atoms.clone());
        let syntax = Syntax::new(&mut atoms, false);
        for library in m.state::<Libraries>().all {
            let header = Reader::new(library.text).read(&mut m.heap, &mut atoms, &syntax)?;
            let directive = header.iter().flat_map(|header| m.heap.arguments(header.term));
            let list = directive.flat_map(|&module| m.heap.arguments(module)).last();
            for item in list.map(|&list| m.heap.list_parts(list).0).unwrap_or_default() {
                if let Ok((_, functor)) = m.indicator_argument(known::SYSTEM, item) {
                    let name = atoms.text(functor.name()).to_owned();
                    exporters.entry(name).or_default().push((functor.arity(), library));
                }
            }
        }
        Ok(exporters)
    };
    EXPORTERS.get_or_init(|| m.discarding(read).unwrap_or_default())
}

/// The library that a call of `functor` would load.
pub fn exporter(m: &mut Machine, functor: Functor) -> Option<&'static Library> {
    let exporters = exports(m).get(m.atoms.text(functor.name()))?;
    exporters.iter().find(|(arity, _)| *arity == functor.arity()).map(|&(_, library)| library)
}

pub fn autoload(m: &mut Machine, functor: Functor) -> Option<PredicateId> {
    let library = exporter(m, functor)?;
    let module = load(m, library);
    m.program.defined(m.program.exporter(module, functor), functor)
}

/// The library that `library(Name)` or `library(Folder/Name)` means.
pub fn find(m: &mut Machine, name: Cell) -> Option<&'static Library> {
    let parts =
        m.heap.matching::<2>(name, known::SLASH).map_or(vec![m.heap.resolve(name)], Vec::from);
    let parts: Option<Vec<&str>> =
        parts.iter().map(|part| part.as_atom().map(|atom| m.atoms.text(atom))).collect();
    let name = parts?.join("/");
    let name = name.strip_suffix(".pl").unwrap_or(&name);
    m.state::<Libraries>().all.iter().find(|library| library.name == name)
}

/// Loads a library unless it is loaded, and gives the module of its code.
pub fn load(m: &mut Machine, library: &'static Library) -> Atom {
    let libraries = m.state::<Libraries>();
    if let Some(&(_, module)) = libraries.loaded.iter().find(|(name, _)| *name == library.name) {
        return module;
    }
    let standard = libraries.syntax.clone().unwrap_or_else(|| m.syntax.clone());
    let users_syntax = std::mem::replace(&mut m.syntax, standard);
    let was_loading = std::mem::replace(&mut m.program.is_loading_library, true);
    // Half a library would be broken for good, so it may pass the limit.
    let limit = std::mem::replace(&mut m.limits.memory, usize::MAX);
    let module = m.discarding(|m| Ok(read(m, library))).unwrap_or(known::SYSTEM);
    (m.syntax, m.program.is_loading_library, m.limits.memory) = (users_syntax, was_loading, limit);
    publish(m, module);
    module
}

fn read(m: &mut Machine, library: &'static Library) -> Atom {
    let (mut reader, mut syntax, mut module) =
        (Reader::new(library.text), m.syntax.clone(), known::SYSTEM);
    loop {
        let result = match reader.read(&mut m.heap, &mut m.atoms, &syntax) {
            Ok(Some(sentence)) => match m.heap.matching(sentence.term, known::NECK) {
                Some([goal]) => {
                    directive(m, library, &mut module, goal).map(|()| syntax = m.syntax_of(module))
                }
                None => clause(m, module, sentence.term),
            },
            Ok(None) => return module,
            Err(error) => Err(error.into()),
        };
        if let Err(fault) = result {
            let (name, line) = (library.name, library.text[..reader.offset()].lines().count());
            m.host.report(Diagnostic::error(format!("library({name}), line {line}: {fault:?}")));
        }
    }
}

/// Lets `Name:Goal` reach a library's exports and its hooks, and gives that name. It is
/// `'library(Name)'` if a user's module has the plain one.
pub fn publish(m: &mut Machine, module: Atom) -> Atom {
    let mut name = module.public();
    if m.program.modules().get(&name).is_some_and(|own| !own.library && !own.exports.is_empty()) {
        let other = m.atoms.intern(&format!("library({})", m.atoms.text(name)));
        name = m.atoms.pin(other);
    }
    if name == module || m.program.is_library(name) {
        return name;
    }
    let mut public = m.program.modules()[&module].clone();
    let hooks = m.program.ids().map(|id| &m.program[id]).filter(|predicate| {
        let text = m.atoms.text(predicate.functor.name());
        predicate.module == module
            && (predicate.multifile || matches!(text, "attr_unify_hook" | "attribute_goals"))
    });
    public.exports.retain(|functor| !functor.name().is_private());
    let functors: Vec<_> = hooks.map(|hook| hook.functor).chain(public.exports.clone()).collect();
    (public.imports, public.operators) = Default::default();
    m.program.update_module(name, |module| *module = public);
    functors.into_iter().for_each(|functor| m.program.import(name, module, functor));
    name
}

fn clause(m: &mut Machine, module: Atom, mut term: Cell) -> Result<()> {
    if m.heap.functor(term) == Some(Functor::new(known::GRAMMAR_ARROW, 2)) {
        term = grammar::translate_rule(&mut m.heap, &mut m.atoms, term)?;
    }
    let clause = m.clause(module, term)?;
    let id = m.program.predicate(clause.module, clause.functor);
    m.add_clause(id, &clause, Kind::Static, Placement::Back, Origin::default())
}

fn directive(
    m: &mut Machine,
    library: &'static Library,
    module: &mut Atom,
    goal: Cell,
) -> Result<()> {
    let (_, goal, functor) = m.head(*module, goal)?;
    let arguments = m.heap.arguments(goal).to_vec();
    match (m.atoms.text(functor.name()), &arguments[..]) {
        ("module", &[name, exports]) => {
            let name = m.atom_argument(name)?;
            *module = m.atoms.pin(if name == known::SYSTEM { name } else { name.private() });
            m.state::<Libraries>().loaded.push((library.name, *module));
            declare::module(m, *module, exports)?;
            m.program.update_module(*module, |module| module.library = true);
            library.install.map_or(Ok(()), |install| install(m, *module))
        }
        ("use_module", &[name, ..]) => {
            let found = m.heap.arguments(name).first().copied().and_then(|name| find(m, name));
            let from = load(m, found.ok_or_else(|| Fault::existence("source_sink", name))?);
            declare::import_all(m, *module, from);
            Ok(())
        }
        ("meta_predicate", &[heads]) => declare::meta_predicates(m, *module, heads),
        ("dynamic", &[items]) => declare::predicates(m, *module, Declaration::Dynamic, items),
        ("multifile", &[items]) => declare::predicates(m, *module, Declaration::Multifile, items),
        ("discontiguous", [_]) => Ok(()),
        ("op", [_, _, _]) => declare::operators(m, *module, goal).map(drop),
        _ => Err(Fault::domain("declaration", functor)),
    }
}
