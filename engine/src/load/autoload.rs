//! The libraries written in Prolog: embedded as text, and loaded when first needed.
//!
//! Loading one runs no Prolog code, so it can happen in the middle of a call. A library therefore
//! has only declarations for directives. Its text is read with the default syntax, whatever the
//! user has changed. One that declares the module `system` adds to that module.

use std::sync::OnceLock;

use crate::compile::PredicateId;
use crate::diagnostic::Diagnostic;
use crate::limits::watch;
use crate::machine::{Declaration, Machine, Placement};
use crate::program::{Kind, Origin};
use crate::syntax::{Reader, Syntax, grammar};
use crate::term::{Atom, Cell, Fault, Functor, Map, Result, Terms, known};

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

impl Machine {
    pub fn libraries(&self) -> &'static [Library] {
        self.libraries
    }

    /// Every engine has the same libraries, so a process reads their headers once.
    pub fn library_exports(&mut self) -> &'static Exporters {
        static EXPORTERS: OnceLock<Exporters> = OnceLock::new();
        EXPORTERS.get_or_init(|| {
            let (mut exporters, mut atoms, top) =
                (Exporters::default(), self.atoms.clone(), self.heap.len());
            let syntax = Syntax::new(&mut atoms, false);
            for library in self.libraries {
                let Ok(Some(header)) =
                    Reader::new(library.text).read(&mut self.heap, &mut atoms, &syntax)
                else {
                    continue;
                };
                let exports = self
                    .heap
                    .arguments(header.term)
                    .iter()
                    .flat_map(|&module| self.heap.arguments(module))
                    .last();
                for item in exports.map(|&list| self.heap.list_parts(list).0).unwrap_or_default() {
                    if let Ok((_, functor)) = self.indicator_argument(known::SYSTEM, item) {
                        exporters
                            .entry(atoms.text(functor.name()).to_owned())
                            .or_default()
                            .push((functor.arity(), library));
                    }
                }
            }
            self.heap.cells.truncate(top);
            exporters
        })
    }

    pub fn autoload(&mut self, functor: Functor) -> Option<PredicateId> {
        let exporters = self.library_exports().get(self.atoms.text(functor.name()))?;
        let (_, library) = exporters.iter().find(|(arity, _)| *arity == functor.arity())?;
        let module = self.load_library(library);
        self.program.defined(self.program.exporter(module, functor), functor)
    }

    /// The library that `library(Name)` or `library(Folder/Name)` means.
    pub fn find_library(&self, name: Cell) -> Option<&'static Library> {
        let parts = self
            .heap
            .matching::<2>(name, known::SLASH)
            .map_or(vec![self.heap.resolve(name)], Vec::from);
        let parts: Option<Vec<&str>> =
            parts.iter().map(|part| part.as_atom().map(|atom| self.atoms.text(atom))).collect();
        let name = parts?.join("/");
        let name = name.strip_suffix(".pl").unwrap_or(&name);
        self.libraries.iter().find(|library| library.name == name)
    }

    /// Loads a library unless it is loaded, and gives its module.
    pub fn load_library(&mut self, library: &'static Library) -> Atom {
        if let Some(&(_, module)) =
            self.loaded_libraries.iter().find(|(name, _)| *name == library.name)
        {
            return module;
        }
        watch::shielded(|| self.read_library(library))
    }

    fn read_library(&mut self, library: &'static Library) -> Atom {
        let standard = self.library_syntax.clone();
        let users_syntax = std::mem::replace(&mut self.syntax, standard);
        let was_loading = std::mem::replace(&mut self.loading_library, true);
        // Half a library would be broken for good, so it may pass the limit.
        let limit = std::mem::replace(&mut self.limits.memory, usize::MAX);
        let (mut module, top) = (known::SYSTEM, self.heap.len());
        let (mut reader, mut syntax) = (Reader::new(library.text), self.syntax.clone());
        loop {
            let result = match reader.read(&mut self.heap, &mut self.atoms, &syntax) {
                Ok(Some(sentence)) => match self.heap.matching(sentence.term, known::NECK) {
                    Some([directive]) => self
                        .library_directive(library, &mut module, directive)
                        .map(|()| syntax = self.syntax_of(module)),
                    None => self.library_clause(module, sentence.term),
                },
                Ok(None) => break,
                Err(error) => Err(error.into()),
            };
            if let Err(fault) = result {
                let line = library.text[..reader.offset()].lines().count();
                self.host.report(Diagnostic::error(format!(
                    "library({}), line {line}: {fault:?}",
                    library.name
                )));
            }
            self.heap.cells.truncate(top);
        }
        (self.syntax, self.loading_library, self.limits.memory) =
            (users_syntax, was_loading, limit);
        module
    }

    fn library_clause(&mut self, module: Atom, mut term: Cell) -> Result<()> {
        if self.heap.functor(term) == Some(Functor::new(known::GRAMMAR_ARROW, 2)) {
            term = grammar::translate_rule(&mut self.heap, &mut self.atoms, term)?;
        }
        let clause = self.clause(module, term)?;
        let id = self.predicate(clause.module, clause.functor);
        self.add_clause(id, &clause, Kind::Static, Placement::Back, Origin::default())
    }

    fn library_directive(
        &mut self,
        library: &'static Library,
        module: &mut Atom,
        directive: Cell,
    ) -> Result<()> {
        let (_, directive, functor) = self.head(*module, directive)?;
        let arguments = self.heap.arguments(directive).to_vec();
        match (self.atoms.text(functor.name()), &arguments[..]) {
            ("module", &[name, exports]) => {
                *module = self.atom_argument(name)?;
                // A user's module that has taken the name keeps it.
                let is_taken = self.program.modules.get(module).is_some_and(|m| !m.library);
                if is_taken && *module != known::SYSTEM {
                    *module = self.atoms.intern(&format!("library({})", library.name));
                }
                self.atoms.pin(*module);
                self.loaded_libraries.push((library.name, *module));
                self.declare_module(*module, exports)?;
                self.program.modules.entry(*module).or_default().library = true;
                library.install.map_or(Ok(()), |install| install(self, *module))
            }
            ("use_module", &[name, ..]) => {
                let found =
                    self.heap.arguments(name).first().and_then(|&name| self.find_library(name));
                let from =
                    self.load_library(found.ok_or_else(|| Fault::existence("source_sink", name))?);
                self.import_all(*module, from);
                Ok(())
            }
            ("meta_predicate", &[heads]) => self.declare_meta(*module, heads),
            ("dynamic", &[indicators]) => self.declare(*module, Declaration::Dynamic, indicators),
            ("multifile", &[indicators]) => {
                self.declare(*module, Declaration::Multifile, indicators)
            }
            ("discontiguous", [_]) => Ok(()),
            ("op", [_, _, _]) => self.declare_operators(*module, directive).map(drop),
            _ => Err(Fault::domain("declaration", functor)),
        }
    }
}
