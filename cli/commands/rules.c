/* `collplan rules`: checks rule sets and lists their rules. */
#include "cli/rules.h"
#include "cli/print/answer.h"

static void print_rule(cp_output *out, const cp_rule *rule)
{
    const cp_field fields[] = {
        {{"rule", "Rule"}, cp_cell_text(rule->name)},
        {{"set", "Set"}, cp_cell_text(rule->set)},
        {{"for", "For"}, cp_cell_text(cp_decision_name(rule->decision))},
        {{"when", "When"}, cp_cell_text(rule->when)},
        {{"action", "Says"}, cp_cell_text(rule->action)},
        {{"reason", "Reason"}, cp_cell_text(rule->reason)},
        {{"source", "Source"}, cp_cell_text(rule->source)},
    };

    if (cp_output_format(out) == CP_FORMAT_TABLE)
        cp_output_record(out, NULL, fields, CP_COUNT(fields));
    else
        cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

static void print_rules(cp_output *out, const cp_rules *rules)
{
    cp_phrase shipped = cp_phrase_of("%s", cp_rules_shipped(0));

    for (size_t i = 0; cp_rules_at(rules, i); i++)
        print_rule(out, cp_rules_at(rules, i));
    for (size_t i = 1; cp_rules_shipped(i); i++)
        shipped = cp_phrase_of("%s, %s", shipped.text, cp_rules_shipped(i));
    cp_output_paragraph(out, "Loaded: %s. Shipped: %s.", cp_rules_names(rules), shipped.text);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_loaded_policy policy;
    cp_output *out = NULL;
    cp_status status = cp_read_policy(&args->options, &policy, err);

    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK) {
        print_rules(out, policy.rules);
        status = cp_output_close(out, err);
    }
    cp_loaded_policy_free(&policy);
    return status;
}

const cli_command cmd_rules = {
    .name = "rules",
    .summary = "check rule sets, and list the rules in force with their reasons",
    .usage = "[--rules SET]...",
    .example = "collplan rules\ncollplan rules --rules none,sm103-no-symmetric",
    .options = {cli_rules_options, cli_format_options},
    .run = run,
};
