//! Reading text that needs an operator which its module has neither declared nor imported.
//!
//! Programs that rely on another module's private operator still load, with a warning.

use super::declare;
use crate::diagnostic::Diagnostic;
use crate::machine::Machine;
use crate::messages::show;
use crate::syntax::{Reader, Sentence};
use crate::term::{Atom, Terms, walk};

/// Reads a sentence again, first with the operators that only other modules have, and then also
/// with those that they have changed. One of the first kind stays defined, so it is reported once.
#[cold]
pub fn read_with_private_operators<'a>(
    m: &mut Machine,
    module: Atom,
    reader: impl Fn() -> Reader<'a>,
) -> Option<(Sentence, Reader<'a>, Diagnostic)> {
    let own = m.syntax_of(module);
    let mut private = Vec::new();
    for (&owner, declared) in m.program.modules() {
        private.extend(declared.operators.iter().filter_map(|(&(name, fixity), &operator)| {
            let seen = own.operators.get(name, fixity);
            let differs = operator.priority > 0 && seen != Some(operator);
            differs.then_some((seen.is_some(), owner, name, operator))
        }));
    }
    private.sort_unstable_by_key(|&(is_changed, owner, ..)| (is_changed, m.atoms.text(owner)));
    let mut syntax = own;
    for group in private.chunk_by(|a, b| a.0 == b.0) {
        group.iter().for_each(|&(.., name, operator)| syntax.operators.define(name, operator));
        let mut reader = reader();
        let Ok(Some(sentence)) = reader.read(&mut m.heap, &mut m.atoms, &syntax) else { continue };
        let is_used = |name: Atom| {
            let has_name =
                |term| m.heap.functor(term).is_some_and(|functor| functor.name() == name);
            walk::contains(&m.heap, sentence.term, |term| term.is_compound() && has_name(term))
        };
        let used: Vec<_> = group.iter().filter(|private| is_used(private.2)).collect();
        let &&(_, owner, name, operator) = used.first()?;
        let [owner, name] = [owner, name].map(|atom| show(m, atom.into()));
        let declaration =
            format!("op({}, {}, {name})", operator.priority, operator.specifier.name());
        let warning = Diagnostic::warning(format!(
            "this needs the operator `{name}` of the module {owner}, which is not imported here"
        ))
        .help(format!("export {declaration} from {owner} and import it, or declare it here"));
        for &(.., name, operator) in used.into_iter().filter(|private| !private.0) {
            declare::operator(m, module, name, operator);
        }
        return Some((sentence, reader, warning));
    }
    None
}
