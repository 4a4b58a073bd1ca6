#include "ui/state/traits.h"

bool has_costs(const struct ui_state *ui)
{
    return ui->analysis.shown != NULL;
}

bool has_stacks(const struct ui_state *ui)
{
    return has_costs(ui) && !has_graph(ui);
}

bool has_graph(const struct ui_state *ui)
{
    return has_costs(ui) && ui->analysis.shown->graph;
}

bool has_estimates(const struct ui_state *ui)
{
    return has_graph(ui) || (has_costs(ui) && ui->analysis.shown->metrics.estimate);
}

bool is_compared(const struct ui_state *ui)
{
    return has_costs(ui) && ui->analysis.shown->compared;
}

bool has_warnings(const struct ui_state *ui)
{
    return ui->warnings.count > 0;
}

static bool has_metric(const struct ui_state *ui, bool (*is_wanted)(const struct metric *metric))
{
    const struct metrics metrics = document_metrics(&ui->session->document);
    for (metric_id id = 0; id < metrics.count; id++)
        if (is_wanted(&metrics.at[id]))
            return true;
    return false;
}

static bool is_in_ticks(const struct metric *metric)
{
    return strcmp(metric->unit, "ticks") == 0;
}

bool has_time(const struct ui_state *ui)
{
    return has_metrics(ui) && has_metric(ui, metric_is_time);
}

bool has_bytes(const struct ui_state *ui)
{
    return has_metrics(ui) && has_metric(ui, metric_is_bytes);
}

bool has_counts(const struct ui_state *ui)
{
    return has_metrics(ui) && has_metric(ui, metric_is_count);
}

bool has_metrics(const struct ui_state *ui)
{
    return document_metrics(&ui->session->document).count > 1;
}

bool has_ticks(const struct ui_state *ui)
{
    return has_metric(ui, is_in_ticks);
}

bool has_censuses(const struct ui_state *ui)
{
    return ui->session->document.heap.censuses.count > 0;
}

bool has_steps(const struct ui_state *ui)
{
    return has_censuses(ui) || has_spans(ui) || ui->session->document.records;
}

bool has_own_view(const struct ui_state *ui)
{
    return state_find_tab(ui, DOCUMENT_TAB) != NULL;
}

bool has_further_views(const struct ui_state *ui)
{
    return vec_last(&ui->tabs)->number > TAB_TIMELINE;
}

bool has_samples(const struct ui_state *ui)
{
    return has_costs(ui) && ui->analysis.stages.at[0].profile->recorded;
}

bool has_times(const struct ui_state *ui)
{
    return !time_range_is_empty(document_extent(&ui->session->document));
}

bool has_spans(const struct ui_state *ui)
{
    return ui->session->document.tracks.spans.count > 0;
}

bool has_parts_to_compare(const struct ui_state *ui)
{
    return has_times(ui) || has_censuses(ui);
}

bool has_timeline(const struct ui_state *ui)
{
    return document_has_timeline(&ui->session->document);
}

bool has_cost_centres(const struct ui_state *ui)
{
    return functions_have_flag(state_functions(ui), FUNCTION_COST_CENTRE);
}

bool has_runtime_rows(const struct ui_state *ui)
{
    return functions_have_flag(state_functions(ui), FUNCTION_BUILTIN);
}

bool has_inlined_functions(const struct ui_state *ui)
{
    return functions_have_flag(state_functions(ui), FUNCTION_INLINED);
}

bool has_call_sites(const struct ui_state *ui)
{
    const struct functions *functions = state_functions(ui);
    for (function_id id = 0; id < functions_count(functions); id++)
        if (function_callee(function_at(functions, id)).length)
            return true;
    return false;
}
