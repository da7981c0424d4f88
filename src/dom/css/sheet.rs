//! A style sheet, reduced to the rules that matter on one device.

use std::sync::Arc;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser,
};

use super::declaration::Declaration;
use super::media::Device;
use super::parsing::{Parsed, invalid, remainder};
use super::prelude::{AtRule, Import, LayerPath, Scope, Selectors, anonymous_layer};

/// Deeper blocks are skipped. At its own, higher limit cssparser loses the rest of the sheet.
const MAX_NESTING: u32 = 32;

#[derive(Default)]
pub struct Sheet {
    pub rules: Vec<Arc<Rule>>,
    pub imports: Vec<Import>,
    /// In the order of their mention.
    pub layers: Vec<LayerPath>,
    pub layers_before_imports: usize,
    pub registrations: Vec<(Box<str>, Registration)>,
    /// Whether a bare `@scope` ties the sheet to the place of its `style` element.
    pub depends_on_place: bool,
}

pub struct Rule {
    pub selectors: Arc<Selectors>,
    pub declarations: Vec<Declaration>,
    /// An index into the sheet's layers.
    pub layer: Option<usize>,
    pub scope: Option<Arc<Scope>>,
    /// The queries of the `@container` rules around it.
    pub containers: Vec<Arc<str>>,
}

/// What `@property` says of a custom property.
#[derive(Clone, Default)]
pub struct Registration {
    pub inherits: bool,
    pub initial: Option<Box<str>>,
}

impl Sheet {
    pub fn parse(css: &str, device: Device) -> Self {
        let mut reader = Reader {
            device,
            sheet: Self::default(),
            context: Context::default(),
            pending: Vec::new(),
            past_imports: false,
        };
        StyleSheetParser::new(
            &mut Parser::new(css.trim_start_matches('\u{feff}')),
            &mut reader,
        )
        .for_each(drop);
        reader.sheet
    }
}

/// Calls `read` on each declaration of a block that holds no rules, such as a `style` attribute.
pub fn each_declaration<'i>(
    input: &mut Parser<'i>,
    mut read: impl FnMut(&str, &mut Parser<'i>) -> Parsed<()>,
) {
    while !input.is_exhausted() {
        let _skipped_if_invalid =
            input.parse_until_after(cssparser::Delimiter::Semicolon, |input| {
                let name = input.expect_ident_cloned()?;
                input.expect_colon()?;
                read(&name, input)
            });
    }
}

/// The rules that enclose the block being read.
#[derive(Clone, Default)]
struct Context {
    depth: u32,
    selectors: Option<Arc<Selectors>>,
    layer: Option<usize>,
    scope: Option<Arc<Scope>>,
    containers: Vec<Arc<str>>,
}

struct Reader {
    device: Device,
    sheet: Sheet,
    context: Context,
    /// The declarations read since the last rule began or ended.
    pending: Vec<Declaration>,
    past_imports: bool,
}

impl Reader {
    fn read_block(&mut self, mut context: Context, input: &mut Parser) {
        context.depth += 1;
        if context.depth > MAX_NESTING {
            return;
        }
        self.flush();
        self.past_imports = true;
        let outer = std::mem::replace(&mut self.context, context);
        RuleBodyParser::new(input, self).for_each(drop);
        self.flush();
        self.context = outer;
    }

    fn flush(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        let Context {
            selectors,
            layer,
            scope,
            containers,
            ..
        } = self.context.clone();
        // Declarations straight inside `@scope` style its root.
        let selectors = selectors.unwrap_or_else(|| Selectors::new(":where(:scope)", None, true));
        let declarations = self.pending.drain(..).collect();
        self.sheet.rules.push(Arc::new(Rule {
            containers,
            selectors,
            declarations,
            layer,
            scope,
        }));
    }

    fn selectors(&self, text: &str) -> Arc<Selectors> {
        Selectors::new(
            text,
            self.context.selectors.clone(),
            self.context.scope.is_some(),
        )
    }

    fn declare_layer(&mut self, name: LayerPath) -> usize {
        let layers = &mut self.sheet.layers;
        let mut path = self
            .context
            .layer
            .map(|outer| layers[outer].clone())
            .unwrap_or_default();
        path.extend(name);
        layers.push(path);
        layers.len() - 1
    }

    fn register(&mut self, name: Box<str>, input: &mut Parser) {
        let mut registration = Registration::default();
        each_declaration(input, |descriptor, input| {
            match (descriptor, remainder(input).trim()) {
                ("inherits", value) => registration.inherits = value == "true",
                ("initial-value", value) => registration.initial = Some(value.into()),
                _ => {}
            }
            Ok(())
        });
        self.sheet.registrations.push((name, registration));
    }
}

impl<'i> DeclarationParser<'i> for Reader {
    type Declaration = ();
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<()> {
        self.pending.extend(Declaration::parse(&name, input)?);
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for Reader {
    type Prelude = &'i str;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<&'i str> {
        Ok(remainder(input))
    }

    fn parse_block(
        &mut self,
        selectors: &'i str,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        let selectors = Some(self.selectors(selectors));
        self.read_block(
            Context {
                selectors,
                ..self.context.clone()
            },
            input,
        );
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Reader {
    type Prelude = AtRule<'i>;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<AtRule<'i>> {
        AtRule::parse(&name, input, self.device)
    }

    fn rule_without_block(&mut self, rule: AtRule<'i>, _: &ParserState) -> Result<(), ()> {
        match rule {
            AtRule::Layers(names) => {
                self.past_imports |= !self.sheet.imports.is_empty();
                for name in names {
                    self.declare_layer(name);
                }
            }
            AtRule::Import(import) if !self.past_imports => {
                self.sheet.layers_before_imports = self.sheet.layers.len();
                self.sheet.imports.push(import);
            }
            _ => return Err(()),
        }
        Ok(())
    }

    fn parse_block(
        &mut self,
        rule: AtRule<'i>,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        let mut context = self.context.clone();
        match rule {
            AtRule::Group => {}
            AtRule::Container(queries) => context.containers.push(queries.into()),
            AtRule::Layers(mut names) if names.len() <= 1 => {
                let name = names
                    .pop()
                    .unwrap_or_else(|| anonymous_layer(self.sheet.layers.len()));
                context.layer = Some(self.declare_layer(name));
            }
            AtRule::Scope { start, end } => {
                self.sheet.depends_on_place |= start.is_none();
                context.selectors = None;
                context.scope = Some(Arc::new(Scope {
                    start: start.map(|text| self.selectors(text)),
                    end: end.map(|text| Selectors::new(text, None, true)),
                    outer: context.scope.take(),
                }));
            }
            AtRule::Property(name) => {
                self.register(name, input);
                return Ok(());
            }
            _ => return invalid(),
        }
        self.read_block(context, input);
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), ()> for Reader {
    fn parse_declarations(&self) -> bool {
        self.context.selectors.is_some() || self.context.scope.is_some()
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
