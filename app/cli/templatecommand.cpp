#include "app/cli/command.h"
#include "app/cli/joboutput.h"
#include "base/json.h"
#include "models/code/codememory.h"
#include "models/storage/templates.h"
#include "models/storage/userdata.h"

namespace gpuperch::cli {

namespace {

Result<void> listTemplates(const Invocation &invocation, const Templates &templates)
{
    JsonArray array;
    QList<QStringList> rows{{u"NAME"_s, u"FILE"_s}};
    for (const QString &name : templates.names()) {
        array.push_back(Json{{"name", name}, {"file", templates.pathOf(name)}});
        rows.append({name, templates.pathOf(name)});
    }
    if (invocation.format != Format::Table)
        printData(invocation.format, array);
    else if (array.empty())
        note(Tr::tr("No templates. Save one with: gpuperch template save JOB"));
    else
        printTable(rows);
    return {};
}

void listSiteTemplates(Format format, const SiteDefaults &site)
{
    JsonArray array;
    QList<QStringList> rows{{u"NAME"_s, u"FLAGS"_s}};
    for (const auto [key, flags] : site.templates.asKeyValueRange()) {
        const QString name = "site/"_L1 + key;
        array.push_back(Json{{"name", name}, {"flags", flags}});
        rows.append({name, flags.simplified()});
    }
    if (format != Format::Table)
        printData(format, array);
    else if (array.empty())
        note(Tr::tr("The cluster has no templates. An admin publishes them in the ConfigMap gpuperch."));
    else
        printTable(rows);
}

Result<void> saveTemplate(Invocation &invocation, const Templates &templates, const QString &job, const QString &name)
{
    return invocation.connectFor(&Cluster::submitter).and_then([&](const Connection &connection) {
        const auto fetchSpec = [&](QObject *owner, const auto &done) {
            connection.cluster->submitter()->fetchSpec(connection.job(job), owner, done);
        };
        return invocation.await<JobSpec>(fetchSpec).and_then([&](const JobSpec &spec) {
            const QString chosen = name.isEmpty() ? spec.name : name;
            return templates.save(chosen, withRememberedSource(spec), invocation.parser.isSet(u"replace"_s)).map([&] {
                printObjects(invocation.format, {{u"Template"_s, chosen, {}}}, Tr::tr("saved"));
            });
        });
    });
}

Result<void> runTemplate(Invocation &invocation)
{
    const Templates templates(templatesFolder());
    const QString verb = invocation.arguments().value(0);
    const QStringList names = invocation.arguments().mid(1);
    if (verb == u"list" && names.isEmpty() && invocation.parser.isSet(u"site"_s))
        return loadSiteDefaults(invocation).map(std::bind_front(listSiteTemplates, invocation.format));
    if (verb == u"list" && names.isEmpty())
        return listTemplates(invocation, templates);
    if (verb == u"save" && !names.value(0).isEmpty() && names.size() <= 2)
        return saveTemplate(invocation, templates, names.first(), names.value(1));
    if (verb == u"delete" && !names.isEmpty())
        return forEachName(invocation, names, Tr::tr("deleted"),
                           [&](const QString &name, QObject *, const Callback<CreatedObject> &done) {
                               giving({u"Template"_s, name, {}}, done)(templates.remove(name));
                           });
    return badInput(Tr::tr("Use: gpuperch template list | save JOB [NAME] | delete NAME..."));
}

} // namespace

Result<SiteDefaults> loadSiteDefaults(Invocation &invocation)
{
    return invocation.connect().and_then([&](const Connection &connection) {
        return invocation.await<SiteDefaults>([&](QObject *owner, const auto &done) {
            connection.cluster->fetchSiteDefaults(connection.nameSpace, owner, done);
        });
    });
}

Command templateCommand()
{
    return {u"template"_s,
            u"list | save JOB [NAME] | delete NAME..."_s,
            Tr::tr("Save jobs as templates on this computer, to start from with submit -f NAME."),
            {{u"replace"_s, Tr::tr("Save over a template of that name.")},
             {u"site"_s, Tr::tr("List those that the cluster's admins have published.")}},
            runTemplate};
}

} // namespace gpuperch::cli
