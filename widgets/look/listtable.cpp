#include "widgets/look/listtable.h"

#include "base/csv.h"
#include "platform/wholefiles.h"
#include "widgets/look/controls.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <numeric>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int listRowHeight = 36;
constexpr auto refitDelay = 250ms;

/// Widens the columns towards `wanted`, by at most `room` in all and in equal steps. Returns what is left of `room`.
int widenTowards(QMap<int, int> &widths, const QHash<int, int> &wanted, int room)
{
    QList<int> cut = widths.keys();
    const auto lack = [&](int column) { return std::max(wanted.value(column) - widths[column], 0); };
    std::ranges::sort(cut, {}, lack);
    for (qsizetype index = 0; index < cut.size(); ++index) {
        const int more = std::min(lack(cut[index]), room / static_cast<int>(cut.size() - index));
        widths[cut[index]] += more;
        room -= more;
    }
    return room;
}

} // namespace

ListTable::ListTable()
    : m_sorting(new QMenu(Tr::tr("Sort By"), this)),
      m_copy(new QAction(Tr::tr("Copy Rows"), this)),
      m_export(new QAction(Tr::tr("Export CSV…"), this))
{
    setSelectionBehavior(SelectRows);
    setEditTriggers(NoEditTriggers);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerItem);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(listRowHeight);
    QHeaderView *header = horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setTextElideMode(Qt::ElideRight);
    header->setHighlightSections(false);
    header->setStretchLastSection(true);
    // Only the rows in view are measured.
    header->setResizeContentsPrecision(0);
    header->setContextMenuPolicy(Qt::ActionsContextMenu);
    header->addAction(m_sorting->menuAction());
    header->addAction(Tr::tr("Fit the Columns"), this, [this] { setArrangedByUser(false); });

    m_copy->setShortcut(QKeySequence::Copy);
    m_copy->setShortcutContext(Qt::WidgetShortcut);
    addActions({m_copy, m_export});
    connect(m_copy, &QAction::triggered, this, &ListTable::copyRows);
    connect(m_export, &QAction::triggered, this, &ListTable::askToExport);
    connect(header, &QHeaderView::sectionResized, this, [this] {
        m_isArrangedByUser |= !m_isFitting && horizontalHeader()->underMouse() && QGuiApplication::mouseButtons();
    });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &ListTable::fitColumnsSoon);
    m_refit.setSingleShot(true);
    m_refit.callOnTimeout(this, &ListTable::fitColumns);
}

void ListTable::setModel(QAbstractItemModel *model)
{
    QTableView::setModel(model);
    const auto noteRows = [this] {
        m_export->setEnabled(this->model()->rowCount() > 0);
        fitColumnsSoon();
    };
    connect(model, &QAbstractItemModel::rowsInserted, this, noteRows);
    connect(model, &QAbstractItemModel::rowsRemoved, this, noteRows);
    connect(model, &QAbstractItemModel::layoutChanged, this, noteRows);
    connect(model, &QAbstractItemModel::dataChanged, this, noteRows);
    connect(model, &QAbstractItemModel::modelReset, this, noteRows);
    connect(model, &QAbstractItemModel::headerDataChanged, this, &ListTable::offerSorting);
    connect(horizontalHeader(), &QHeaderView::sectionCountChanged, this, [this] {
        m_widest.clear();
        offerSorting();
    });
    const auto offerCopying = [this] { m_copy->setEnabled(selectionModel()->hasSelection()); };
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, offerCopying);
    offerCopying();
    m_export->setEnabled(model->rowCount() > 0);
    offerSorting();
}

void ListTable::setColumnShown(int column, bool isShown)
{
    if (m_unwanted.contains(column) != isShown && (isShown || isColumnHidden(column)))
        return;
    if (isShown)
        m_unwanted.remove(column);
    else
        m_unwanted.insert(column);
    setColumnHidden(column, !isShown);
    offerSorting();
    fitColumns();
}

QStringList ListTable::crowdedOutOf(int row) const
{
    QList<int> columns = columnsInOrder();
    columns.removeIf([this](int column) { return !isColumnHidden(column); });
    QStringList lines;
    for (const int column : std::as_const(columns)) {
        if (const QString text = model()->index(row, column).data().toString(); !text.isEmpty())
            lines.append(Tr::tr("%1: %2").arg(headingOf(column), text));
    }
    return lines;
}

void ListTable::setArrangedByUser(bool isArranged)
{
    m_isArrangedByUser = isArranged;
    m_widest.clear();
    fitColumns();
}

QString ListTable::headingOf(int column) const
{
    return model()->headerData(column, Qt::Horizontal).toString().replace(u'\n', u' ');
}

QList<int> ListTable::columnsInOrder() const
{
    QList<int> columns;
    for (int position = 0; position < horizontalHeader()->count(); ++position) {
        if (const int column = horizontalHeader()->logicalIndex(position); !m_unwanted.contains(column))
            columns.append(column);
    }
    return columns;
}

// The header cannot take the focus, so this menu is how the keyboard sorts.
void ListTable::offerSorting()
{
    for (QAction *former : m_sorting->actions()) {
        m_sorting->removeAction(former);
        former->deleteLater();
    }
    for (const int column : columnsInOrder()) {
        m_sorting->addAction(withoutShortcut(oneLine(headingOf(column), 80)), this, [this, column] {
            const QHeaderView *header = horizontalHeader();
            const bool reverses =
                header->sortIndicatorSection() == column && header->sortIndicatorOrder() == Qt::AscendingOrder;
            sortByColumn(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
        });
    }
}

void ListTable::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

void ListTable::fitColumnsSoon()
{
    if (!m_refit.isActive())
        m_refit.start(m_widest.isEmpty() ? 0ms : refitDelay);
}

void ListTable::fitColumns()
{
    const QList<ColumnWidth> widths = columnWidths();
    if (m_isArrangedByUser || m_isFitting || widths.size() != horizontalHeader()->count() || widths.isEmpty())
        return;
    const QScopedValueRollback fitting(m_isFitting, true);
    for (int column = 0; column < widths.size() && model()->rowCount() > 0; ++column) {
        if (!m_unwanted.contains(column))
            m_widest[column] = std::max(m_widest.value(column), sizeHintForColumn(column));
    }
    hideWhatHasNoRoom(widths);

    QMap<int, int> fitted;
    int room = viewport()->width();
    int shares = 0;
    for (int column = 0; column < widths.size(); ++column) {
        if (isColumnHidden(column))
            continue;
        room -= fitted[column] = widths[column].least;
        shares += widths[column].shareOfRest;
    }
    // The columns that never give way are also the first to be made whole.
    QHash<int, int> essential = m_widest;
    essential.removeIf([&widths](const auto &column) { return widths.value(column.key()).yieldsAs > 0; });
    room = widenTowards(fitted, m_widest, widenTowards(fitted, essential, std::max(room, 0)));
    for (const auto [column, width] : fitted.asKeyValueRange())
        setColumnWidth(column, width + room * widths[column].shareOfRest / std::max(shares, 1));
}

// A column that may yield does so before it would leave a name or a reason cut short.
void ListTable::hideWhatHasNoRoom(const QList<ColumnWidth> &widths)
{
    constexpr int mostClaimed = 330;
    const auto needOf = [&](int column) {
        const ColumnWidth &width = widths[column];
        return width.yieldsAs > 0 ? width.least : std::max(width.least, std::min(m_widest.value(column), mostClaimed));
    };
    QList<int> columns = columnsInOrder();
    std::ranges::stable_sort(columns, {}, [&widths](int column) { return widths[column].yieldsAs; });
    int need = std::transform_reduce(columns.cbegin(), columns.cend(), 0, std::plus(), needOf);
    for (const int column : std::as_const(columns)) {
        const bool yields = widths[column].yieldsAs > 0 && need > viewport()->width();
        need -= yields ? needOf(column) : 0;
        if (isColumnHidden(column) != yields)
            setColumnHidden(column, yields);
    }
}

void ListTable::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // A denied action's tooltip says why.
    menu->setToolTipsVisible(true);
    QList<QAction *> own = actions();
    own.removeOne(m_copy);
    own.removeOne(m_export);
    menu->addActions(own);
    menu->addSeparator();
    menu->addActions(QList{m_copy, m_export} + horizontalHeader()->actions());
    menu->popup(event->globalPos());
}

QList<QStringList> ListTable::textsOf(const QList<int> &rows, const QList<int> &columns) const
{
    QList<QStringList> texts;
    for (const int row : rows) {
        QStringList &cells = texts.emplace_back();
        for (const int column : columns)
            cells.append(model()->index(row, column).data().toString());
    }
    return texts;
}

void ListTable::copyRows()
{
    QList<int> rows;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        for (int row = range.top(); range.isValid() && row <= range.bottom(); ++row)
            rows.append(row);
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    QStringList lines;
    std::ranges::transform(textsOf(rows, columnsInOrder()), std::back_inserter(lines), clipboardLine);
    QGuiApplication::clipboard()->setText(lines.join(u'\n'));
}

void ListTable::askToExport()
{
    const auto exportTexts = [this] {
        const QList<int> columns = columnsInOrder();
        QStringList titles;
        std::ranges::transform(columns, std::back_inserter(titles), std::bind_front(&ListTable::headingOf, this));
        QList<int> rows(model()->rowCount());
        std::iota(rows.begin(), rows.end(), 0);
        CsvFile file{accessibleName().toLower().replace(u' ', u'-') + ".csv"_L1, csvByteOrderMark.toByteArray()};
        for (QStringList cells : QList<QStringList>{titles} + textsOf(rows, columns)) {
            std::ranges::transform(cells, cells.begin(), csvCell);
            file.bytes += csvLine(cells);
        }
        return file;
    };
    // The rows are taken now, since they may change while the dialog is open.
    const CsvFile file = m_exporter ? m_exporter() : exportTexts();
    auto *dialog = new QFileDialog(this, Tr::tr("Export the table"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(u"csv"_s);
    dialog->selectFile(file.name);
    connect(dialog, &QFileDialog::fileSelected, this, [this, file](const QString &path) {
        if (const Result<void> saved = replaceFile(path, file.bytes))
            emit exported(path);
        else
            inform(window(), Tr::tr("Export CSV"), Tr::tr("The table was not saved. %1").arg(saved.error().detail));
    });
    dialog->open();
}

} // namespace gpuperch
