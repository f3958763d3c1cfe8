#pragma once

#include "base/json.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace gpuperch::test {

/// Plays back what a real ResourceManager, its standby and a NodeManager answered. `tests/yarn/run record` renews it.
class YarnReplay
{
public:
    YarnReplay()
    {
        standby.serve([this](const ScriptedServer::Exchange &exchange) { play(exchange, "standby"); });
        active.serve([this](const ScriptedServer::Exchange &exchange) {
            const QString target = QString(exchange.target)
                                       .remove(QRegularExpression("[?&](user\\.name|size)=[^&]*"))
                                       .replace(QRegularExpression("finishedTimeBegin=\\d+"), "finishedTimeBegin=0");
            // This only tells whether the server is there.
            if (target == u"/ws/v1/cluster/info") {
                exchange.answer(200, "{}");
                return;
            }
            asked.append((exchange.method + ' ' + target + ' ' + textAt(parseJson(exchange.body), "name")).trimmed());
            play(exchange, asked.last());
        });
    }

    ScriptedServer active;
    ScriptedServer standby;
    QStringList asked;

private:
    void play(const ScriptedServer::Exchange &exchange, const QString &key) const
    {
        const Json reply = memberOf(m_replies, key);
        QVERIFY2(reply.is_object(), qUtf8Printable("Not recorded: " + key));
        exchange.answer(asInt(valueAt(reply, "status")),
                        textAt(reply, "body").replace("localhost:8042", active.url().authority()).toUtf8(),
                        "Location: " + textAt(reply, "location").toUtf8() + "\r\n");
    }

    const Json m_replies = asObject(parseJson(readFile(sourcePath("tests/samples/yarn-replies.json"))));
};

} // namespace gpuperch::test
