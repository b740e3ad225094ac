"""Which of a page's global names a Python statement reads, binds, and changes in place."""

import ast
import builtins
from collections.abc import Iterable

# Methods that change their object, and whose result is used as well.
CHANGING = {"fit", "fit_transform", "fit_predict", "partial_fit", "set_params", "pop", "setdefault"}
# These change nothing that is printed later.
DRAWING = {"plots", "plt", "print"}


def root(node: ast.AST) -> set[str]:
    """Return ``{"a"}`` for ``a.b[0].c``, and nothing for what starts with no name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


class Names(ast.NodeVisitor):
    """Follows code in the order in which it runs, so a name bound and then used is not read."""

    def __init__(self, code: Iterable[ast.AST | None], local: Iterable[str] = ()):
        self.reads: set[str] = set()
        self.binds = set(local)
        self.changes: set[str] = set()
        self.later: set[str] = set()  # read by a function defined here, when it is called
        self.follow(*code)

    def follow(self, *code: ast.AST | None) -> None:
        for node in filter(None, code):
            self.visit(node)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.binds.add(node.id)
        elif node.id not in self.binds:
            self.reads.add(node.id)

    def visit_alias(self, node: ast.alias) -> None:
        self.binds.add(node.asname or node.name.split(".")[0])

    def visit_Assign(self, node: ast.Assign | ast.NamedExpr) -> None:
        self.follow(node.value, *(node.targets if isinstance(node, ast.Assign) else [node.target]))

    visit_NamedExpr = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.follow(node.value, *(ast.Name(name, ast.Load()) for name in root(node.target)))
        self.follow(node.target)

    def visit_For(self, node: ast.For) -> None:
        self.follow(node.iter, node.target, *node.body, *node.orelse)
        self.pass_back(node)

    def pass_back(self, loop: ast.For | ast.comprehension) -> None:
        """To change each item of a loop is to change what holds the items."""
        if self.changes & Names([loop.target]).binds:
            self.changes |= Names([loop.iter]).reads - vars(builtins).keys()

    def visit_If(self, node: ast.If) -> None:
        """What a branch binds may keep its old value instead."""
        self.follow(node.test)
        before, branches = self.binds, []
        for branch in (node.body, node.orelse):
            self.binds = set(before)
            self.follow(*branch)
            branches.append(self.binds)
        self.binds = branches[0] & branches[1]
        self.changes |= branches[0] ^ branches[1]

    def visit_Subscript(self, node: ast.Subscript | ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in CHANGING:
            self.changes |= root(node) - {"np"}  # np.polynomial.Polynomial.fit makes a new object
        self.generic_visit(node)

    visit_Attribute = visit_Subscript

    def visit_Expr(self, node: ast.Expr) -> None:
        """A call whose result is dropped is there to change something."""
        match node.value:
            case ast.Call(func=func) if root(func) & DRAWING:
                pass
            case ast.Call(func=ast.Attribute(value=ast.Name(id="np")), args=[first, *_]):
                self.changes |= root(first)
            case ast.Call(func=ast.Attribute() as method):
                self.changes |= root(method)
            case ast.Call(args=[first, *_]):
                self.changes |= root(first)
        self.generic_visit(node)

    def visit_Lambda(self, node: ast.Lambda | ast.FunctionDef) -> None:
        self.follow(*node.args.defaults, *node.args.kw_defaults)
        arguments = [part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)]
        inner = Names(node.body if isinstance(node.body, list) else [node.body], arguments)
        self.later |= inner.reads | (inner.later - inner.binds)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.follow(*node.decorator_list)
        self.visit_Lambda(node)
        self.binds.add(node.name)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.enclose(*node.decorator_list, *node.bases, *node.body)
        self.binds.add(node.name)

    def visit_ListComp(self, node: ast.AST) -> None:
        parts = list(ast.iter_child_nodes(node))
        loops = [part for part in parts if isinstance(part, ast.comprehension)]
        heads = [part for loop in loops for part in (loop.iter, loop.target, *loop.ifs)]
        self.enclose(*heads, *(part for part in parts if part not in loops))
        for loop in loops:
            self.pass_back(loop)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def enclose(self, *code: ast.AST) -> None:
        """Follow code that runs now, and whose own names stay inside it."""
        outer = set(self.binds)
        self.follow(*code)
        self.binds = outer
