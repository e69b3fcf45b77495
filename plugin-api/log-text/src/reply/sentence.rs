/// What a sentence stands in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Block {
    #[default]
    Paragraph,
    Heading,
    /// An item of a list.
    Item,
    /// An item of a list within a list.
    Detail,
    /// A table's row, with a colon between its cells.
    Row,
}

#[derive(Clone, Debug, Default)]
pub struct Sentence {
    /// Inline code keeps its backticks, and a task list's box is `☑` or `☐`.
    pub marked: String,
    /// For showing: without those, and without a leading emoji.
    pub text: String,
    pub block: Block,
    /// Whether it is the first of its block.
    pub opens_block: bool,
    /// It leads to a code block, table or quotation, which is not shown with it.
    pub(super) is_dangling: bool,
}

impl Sentence {
    pub fn is_question(&self) -> bool {
        self.text.trim_end_matches([')', '"', '”']).ends_with(['?', '？', '؟'])
    }

    pub fn is_listed(&self) -> bool {
        matches!(self.block, Block::Item | Block::Detail)
    }

    pub(super) fn is_item(&self) -> bool {
        self.opens_block && self.is_listed()
    }

    pub(super) fn is_lead_in(&self) -> bool {
        self.text.ends_with([':', '：'])
    }
}
