#include "app/globaloptions.h"
#include "platform/process.h"
#include "tests/support/suite.h"

#include <QApplication>
#include <QTemporaryDir>

int main(int argc, char *argv[])
{
    const auto home = gpuperch::test::isolate();
    gpuperch::prepareForWebEngine();
    gpuperch::nameApplication();
    const QApplication application(argc, argv);
    return gpuperch::test::runSuite(QCoreApplication::arguments());
}
