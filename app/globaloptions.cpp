#include "app/globaloptions.h"

#include "models/submit/inputrules.h"

#include <QCommandLineParser>

namespace gpuperch {

void GlobalOptions::addTo(QCommandLineParser &parser)
{
    parser.addOptions({
        {u"kubeconfig"_s, Tr::tr("Use this file alone, instead of $KUBECONFIG or ~/.kube/config."), u"FILE"_s},
        {u"context"_s, Tr::tr("The kubeconfig's context to use."), u"NAME"_s},
        {{u"n"_s, u"namespace"_s}, Tr::tr("The namespace, instead of the context's."), u"NAME"_s},
        {{u"p"_s, u"project"_s}, Tr::tr("A Run:ai project, instead of a namespace."), u"NAME"_s},
        {u"read-only"_s, Tr::tr("Change nothing in the cluster.")},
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
    return GlobalOptions{parser.value(u"kubeconfig"_s), parser.value(u"context"_s), parser.value(u"namespace"_s),
                         parser.value(u"project"_s), parser.isSet(u"read-only"_s)};
}

void nameApplication()
{
    QCoreApplication::setOrganizationName(u"gpuperch"_s);
    QCoreApplication::setApplicationName(u"gpuperch"_s);
    QCoreApplication::setApplicationVersion(QStringLiteral(GPUPERCH_VERSION));
}

} // namespace gpuperch
