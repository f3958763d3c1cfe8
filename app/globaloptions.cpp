#include "app/globaloptions.h"

#include "app/backends.h"
#include "models/domain/names.h"

#include <QCommandLineParser>
#include <QDir>
#include <QLocale>
#include <QTranslator>

namespace gpuperch {

namespace {

bool asksForSeveral(const QCommandLineParser &parser)
{
    return parser.isSet(u"contexts"_s) || parser.isSet(u"all-contexts"_s);
}

Result<QStringList> contextsFrom(const QCommandLineParser &parser)
{
    if (parser.isSet(u"context"_s) && asksForSeveral(parser))
        return badInput(Tr::tr("--context chooses one cluster. Leave it out with --contexts or --all-contexts."));
    QStringList names;
    if (!parser.isSet(u"contexts"_s))
        return names;
    for (const QString &part : parser.values(u"contexts"_s).join(u',').split(u',')) {
        const QString name = part.trimmed();
        if (name.isEmpty())
            return badInput(Tr::tr("--contexts has an empty name. Write it like --contexts east,west."));
        // The name of a cluster that has several addresses has commas itself.
        if (!names.isEmpty() && backendOf(names.last()).contextOfAddress
            && (name.startsWith("http://"_L1) || name.startsWith("https://"_L1)))
            names.last() += u',' + name;
        else
            names.append(name);
    }
    return names;
}

Result<QString> contextFrom(const QCommandLineParser &parser)
{
    const auto backend = std::ranges::find_if(backends(), [&parser](const Backend &each) {
        return each.contextOfAddress && parser.isSet(each.addressOption);
    });
    if (backend == backends().end())
        return parser.value(u"context"_s);
    const QString &option = backend->addressOption;
    for (const QString &name : {u"context"_s, u"namespace"_s, u"project"_s}) {
        if (parser.isSet(name) && !asksForSeveral(parser))
            return badInput(
                Tr::tr("--%1 is for Kubernetes. Leave it out with --%2; a job's queue is --queue.").arg(name, option));
    }
    return backend->contextOfAddress(parser.values(option).join(u',')).map_error([&option](const Error &error) {
        return Error{Error::BadInput, u"--%1: %2"_s.arg(option, error.message)};
    });
}

} // namespace

QList<QCommandLineOption> GlobalOptions::options()
{
    QList<QCommandLineOption> options({
        {u"kubeconfig"_s, Tr::tr("Use this file alone, instead of $KUBECONFIG or ~/.kube/config."), u"FILE"_s},
        {u"context"_s, Tr::tr("The kubeconfig's context to use."), u"NAME"_s},
        {u"contexts"_s, Tr::tr("Several contexts at once, for list, gpus, usage and the window."), u"A,B"_s},
        {u"all-contexts"_s, Tr::tr("The same for every context of the kubeconfig.")},
    });
    for (const Backend &backend : backends()) {
        if (backend.contextOfAddress)
            options.append({backend.addressOption, backend.addressHelp, u"URL"_s});
    }
    return options
           + QList<QCommandLineOption>({
               {{u"n"_s, u"namespace"_s}, Tr::tr("The namespace, instead of the context's."), u"NAME"_s},
               {{u"p"_s, u"project"_s}, Tr::tr("A Run:ai project, instead of a namespace."), u"NAME"_s},
               {u"read-only"_s, Tr::tr("Change nothing in the cluster.")},
               {u"verbose"_s, Tr::tr("Log each request on standard error, without any credential.")},
           });
}

Result<GlobalOptions> GlobalOptions::from(const QCommandLineParser &parser)
{
    // An empty value, as from an unset shell variable, must not quietly mean the default cluster or namespace.
    for (const QString &name : {u"kubeconfig"_s, u"context"_s}) {
        if (parser.isSet(name) && parser.value(name).isEmpty())
            return badInput(Tr::tr("--%1 is empty. Give it a value, or leave it out.").arg(name));
    }
    for (const QString &name : {u"namespace"_s, u"project"_s}) {
        if (parser.isSet(name) && !isLabelName(parser.value(name))) {
            return badInput(Tr::tr("--%1: “%2” cannot name a %1. Use lower-case letters, digits and hyphens.")
                                .arg(name, parser.value(name)));
        }
    }
    if (parser.isSet(u"namespace"_s) && parser.isSet(u"project"_s))
        return badInput(Tr::tr("Give --namespace or --project, not both."));
    const Result<QString> context = contextFrom(parser);
    Result<QStringList> contexts = contextsFrom(parser);
    if (!context || !contexts)
        return failure(context ? contexts.error() : context.error());
    if (asksForSeveral(parser) && !context->isEmpty())
        contexts->append(*context);
    contexts->removeDuplicates();
    return GlobalOptions{.kubeconfig = parser.value(u"kubeconfig"_s),
                         .context = asksForSeveral(parser) ? QString() : *context,
                         .nameSpace = parser.value(u"namespace"_s),
                         .project = parser.value(u"project"_s),
                         .readOnly = parser.isSet(u"read-only"_s),
                         .verbose = parser.isSet(u"verbose"_s),
                         .contexts = *contexts,
                         .allContexts = parser.isSet(u"all-contexts"_s)};
}

QString dataPath(const QString &name)
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/gpuperch/"_L1 + name);
}

void installTranslations()
{
    auto *translator = new QTranslator(QCoreApplication::instance());
    if (translator->load(QLocale(), u"gpuperch"_s, u"_"_s, dataPath(u"translations"_s)))
        QCoreApplication::installTranslator(translator);
}

void nameApplication()
{
    QCoreApplication::setOrganizationName(u"gpuperch"_s);
    QCoreApplication::setApplicationName(u"gpuperch"_s);
    QCoreApplication::setApplicationVersion(QStringLiteral(GPUPERCH_VERSION));
}

} // namespace gpuperch
