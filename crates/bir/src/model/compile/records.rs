//! The hierarchy of records, the places of their fields, and virtual tables.

use std::collections::BTreeSet;

use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;

use super::*;
use crate::model::machine::FIRST_FIELD;
use crate::model::types::Field;

/// Each record lists its ancestors and their fields, which takes quadratic space in a long chain.
const MAX_INHERITED: usize = 2_000;

impl<'a> Compiler<'a> {
    pub(super) fn record_named(&mut self, name: &Name) -> Option<(usize, TypeId)> {
        let ty = self.named_type(name);
        let Type::Record(index) = self.code.types[ty] else {
            self.mismatch(name.span, "a record", ty);
            return None;
        };
        Some((index, ty))
    }

    pub(super) fn define_records(&mut self, system: &'a System) {
        let records: Vec<&syntax::Record> = (system.declarations.iter())
            .filter_map(|each| {
                if let Declaration::Record(record) = each { self.declared(each).and(Some(record)) } else { None }
            })
            .collect();
        let mut graph = DiGraphMap::<usize, ()>::new();
        for (index, record) in records.iter().enumerate().filter(|(_, record)| record.is_top) {
            if self.code.types.top.replace(index).is_some() || !record.parents.is_empty() {
                self.error(record.name.span, "only one record can be `top`, and it has no parent");
            }
        }
        for (index, record) in records.iter().enumerate() {
            graph.add_node(index);
            let named: Vec<usize> = record.parents.iter().filter_map(|name| Some(self.record_named(name)?.0)).collect();
            let top = self.code.types.top.filter(|&top| top != index);
            named.into_iter().chain(top).for_each(|parent| _ = graph.add_edge(parent, index, ()));
        }
        let order = toposort(&graph, None).unwrap_or_else(|cycle| {
            self.error(records[cycle.node_id()].name.span, "this record is its own ancestor");
            graph.clear();
            (0..records.len()).collect()
        });
        let mut descendants = vec![Vec::new(); records.len()];
        for &index in &order {
            let parents =
                graph.neighbors_directed(index, petgraph::Incoming).map(|parent| &self.code.types.records[parent]);
            let is_throwable = records[index].is_throwable || parents.clone().any(|parent| parent.is_throwable);
            let mut ancestors: BTreeSet<usize> = parents.flat_map(|parent| parent.ancestors.iter().copied()).collect();
            if ancestors.iter().map(|&each| 1 + records[each].fields.len()).sum::<usize>() > MAX_INHERITED {
                self.error(
                    records[index].name.span,
                    format!("this inherits more than {MAX_INHERITED} records and fields"),
                );
                ancestors.clear();
            }
            ancestors.insert(index);
            ancestors.iter().for_each(|&ancestor| descendants[ancestor].push(index));
            let record = &mut self.code.types.records[index];
            (record.ancestors, record.is_throwable) = (ancestors.into_iter().collect(), is_throwable);
        }
        order.into_iter().for_each(|index| self.place_fields(records[index], &descendants[index]));
    }

    /// A field goes after all that any descendant has so far, so its place is the same in each of them.
    fn place_fields(&mut self, record: &'a syntax::Record, descendants: &[usize]) {
        let all = &self.code.types.records;
        let first = descendants.iter().filter_map(|&each| Some(all[each].fields.last()?.offset + 1)).max();
        let taken: BTreeSet<String> =
            descendants.iter().flat_map(|&each| &all[each].fields).map(|field| field.name.clone()).collect();
        self.refuse_repeats(record.fields.iter().map(|field| &field.name));
        for (offset, syntax::Variable { name, ty, .. }) in (first.unwrap_or(FIRST_FIELD)..).zip(&record.fields) {
            if taken.contains(&name.text) {
                self.error(name.span, format!("this record, or a descendant, also inherits a field `{name}`"));
            }
            let field = Field { name: name.text.clone(), ty: self.ty(ty), offset };
            descendants.iter().for_each(|&each| self.code.types.records[each].fields.push(field.clone()));
        }
    }

    pub(super) fn define_table(&mut self, declaration: &'a Declaration) {
        let (Declaration::Table(table), Some(Item::Table(index))) = (declaration, self.declared(declaration)) else {
            return;
        };
        let (errors, on) = (self.errors.len(), table.on.as_ref().map(|name| self.named_type(name)));
        self.refuse_repeats(table.rows.iter().map(|(key, _)| key));
        let of_enum = match on.map(|on| (on, &self.code.types[on])) {
            None => None,
            Some((_, &Type::Enum(index))) => Some(index),
            Some((on, _)) => {
                return drop(self.mismatch(table.on.as_ref().map_or(table.name.span, |on| on.span), "an enum", on));
            }
        };
        let mut rows: Vec<(u64, usize)> = Vec::new();
        for (key, name) in &table.rows {
            let Some(function) = self.function_named(name, false) else { continue };
            let key = match of_enum {
                Some(index) => self.element(index, key),
                None => self.receiver(key, name, function),
            };
            let signature = |function: usize| {
                let Function { locals, parameters, result, .. } = &self.code.functions[function];
                (Vec::from_iter(locals[..*parameters].iter().skip(on.is_none().into()).map(|each| each.ty)), *result)
            };
            if rows.first().is_some_and(|&(_, first)| signature(first) != signature(function)) {
                self.error(name.span, "this function's parameters or result differ from those in the first row");
            }
            rows.extend(key.map(|key| (key, function)));
        }
        rows.sort_unstable();
        let (types, is_listed) = (&self.code.types, |key: u64| rows.binary_search_by_key(&key, |row| row.0).is_ok());
        let missing = match of_enum {
            Some(index) => {
                (0..).zip(&types.enums[index].elements).find(|&(key, _)| !is_listed(key)).map(|it| it.1.clone())
            }
            None => (types.ids().filter(|&ty| matches!(types[ty], Type::Record(_)) && !is_listed(ty.0.into())))
                .find(|&ty| rows.iter().any(|row| types.is_subtype(ty, TypeId(row.0 as u32))))
                .map(|ty| types.name(ty)),
        };
        if errors == self.errors.len() && (missing.is_some() || rows.is_empty()) {
            let which = missing.map(|missing| format!(" for `{missing}`")).unwrap_or_default();
            self.error(table.name.span, format!("this table has no row{which}"));
        } else if errors == self.errors.len() {
            self.code.tables[index] = Table { rows, on };
        }
    }

    /// The key of a row for a record.
    fn receiver(&mut self, record: &Name, name: &Name, function: usize) -> Option<u64> {
        let ((_, ty), function) = (self.record_named(record)?, &self.code.functions[function]);
        if !function.locals[..function.parameters].first().is_some_and(|first| self.code.types.is_subtype(ty, first.ty))
        {
            self.error(name.span, format!("the first parameter of `{name}` has to take `{record}`"));
        }
        Some(ty.0.into())
    }

    pub(super) fn element(&mut self, of_enum: usize, name: &Name) -> Option<u64> {
        let Enum { name: owner, elements, positions } = &self.code.types.enums[of_enum];
        let position = positions.get(&name.text).copied();
        if position.is_none() {
            let (message, elements) =
                (format!("`{owner}` has no element `{name}`"), elements.iter().take(1000).cloned().collect::<Vec<_>>());
            self.unknown(name, message, elements.iter().map(String::as_str));
        }
        position
    }
}
