#include "app/globaloptions.h"

#include "app/backends.h"
#include "models/domain/names.h"

#include <QCommandLineParser>
#include <QDir>
#include <QLocale>
#include <QTranslator>

namespace gpuperch {

namespace {

Result<QString> contextFrom(const QCommandLineParser &parser)
{
    const auto backend = std::ranges::find_if(backends(), [&parser](const Backend &each) {
        return each.contextOfAddress && parser.isSet(each.addressOption);
    });
    if (backend == backends().end())
        return parser.value(u"context"_s);
    const QString &option = backend->addressOption;
    for (const QString &name : {u"context"_s, u"namespace"_s, u"project"_s}) {
        if (parser.isSet(name))
            return badInput(
                Tr::tr("--%1 is for Kubernetes. Leave it out with --%2; a job's queue is --queue.").arg(name, option));
    }
    return backend->contextOfAddress(parser.values(option).join(u',')).map_error([&option](const Error &error) {
        return Error{Error::BadInput, u"--%1: %2"_s.arg(option, error.message)};
    });
}

} // namespace

void GlobalOptions::addTo(QCommandLineParser &parser)
{
    parser.addOptions({
        {u"kubeconfig"_s, Tr::tr("Use this file alone, instead of $KUBECONFIG or ~/.kube/config."), u"FILE"_s},
        {u"context"_s, Tr::tr("The kubeconfig's context to use."), u"NAME"_s},
    });
    for (const Backend &backend : backends()) {
        if (backend.contextOfAddress)
            parser.addOption({backend.addressOption, backend.addressHelp, u"URL"_s});
    }
    parser.addOptions({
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
    if (!context)
        return failure(context.error());
    return GlobalOptions{parser.value(u"kubeconfig"_s), *context,
                         parser.value(u"namespace"_s),  parser.value(u"project"_s),
                         parser.isSet(u"read-only"_s),  parser.isSet(u"verbose"_s)};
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
