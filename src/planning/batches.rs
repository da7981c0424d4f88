//! `plan --mcp`

use url::Url;

use super::instructions::Instructions;
use crate::lang::{Lang, tr};
use crate::playwright::mcp;

/// Gives each route its batch. Returns how many routes cannot have one.
pub fn add(plan: &mut Instructions, lang: Lang) -> usize {
    let app = plan
        .target_url
        .as_deref()
        .and_then(|url| Url::parse(url).ok());
    let mut left_out = 0;
    for instruction in plan
        .test_instructions
        .iter_mut()
        .filter(|instruction| !instruction.route.is_empty())
    {
        let last_tab = instruction.access.as_ref().map_or(0, |access| access.tab);
        instruction.mcp = mcp::batch(&instruction.route, last_tab, app.as_ref());
        left_out += usize::from(instruction.mcp.is_none());
    }
    plan.instruction += &tr!(
        lang,
        "\nTo look at a scenario's page before you write its test, call the MCP tool `browser_batch_execute` with the arguments given. A batch expects a new browser that has the scenario's login state. In it, `${{NAME}}` stands for the value of that environment variable.",
        "\nテストを書く前にシナリオの画面を確認するには、記載の引数で MCP ツール `browser_batch_execute` を呼び出してください。バッチは、シナリオのログイン状態を持つ新しいブラウザーを前提とします。`${{NAME}}` はその環境変数の値に置き換えてください。"
    );
    left_out
}
