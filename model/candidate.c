#include "model/candidate.h"

#include <stdio.h>

#include "model/nccl/version.h"

cp_text cp_pair_name(cp_candidate candidate)
{
    cp_text name;

    if (candidate.algorithm->runtime == CP_RUNTIME_NCCL)
        (void)snprintf(name.text, sizeof name.text, "%s/%s", candidate.algorithm->name,
                       cp_protocol_name(candidate.protocol));
    else
        (void)snprintf(name.text, sizeof name.text, "%s", candidate.algorithm->name);
    return name;
}

cp_phrase cp_candidate_name(cp_candidate candidate)
{
    if (candidate.algorithm->runtime == CP_RUNTIME_NEURON)
        return cp_phrase_of("%s", candidate.algorithm->name);
    return cp_phrase_of("%s, up to %s", cp_pair_name(candidate).text,
                        cp_counted(candidate.channels, "channel").text);
}

cp_text cp_library_name(const cp_comm *comm)
{
    return cp_runs_nccl(comm) ? cp_nccl_version_name(comm->nccl.version) : (cp_text){""};
}

cp_phrase cp_library_note(const cp_comm *comm)
{
    return cp_runs_nccl(comm) ? cp_nccl_version_note(comm->nccl.version) : (cp_phrase){""};
}

cp_caveats cp_answer_note(const cp_comm *comm, const char *remark)
{
    const cp_phrase library = cp_library_note(comm);
    const cp_phrase settings = cp_run_settings_note(&comm->settings);
    const char *const parts[] = {remark, library.text, settings.text,
                                 cp_tiers_note(&comm->topology)};
    cp_caveats note = {""};
    size_t used = 0;

    for (size_t i = 0; i < CP_COUNT(parts) && used < sizeof note.text; i++)
        if (*parts[i])
            used += (size_t)snprintf(note.text + used, sizeof note.text - used, "%s%s",
                                     used ? "; " : "", parts[i]);
    return note;
}
