"""Small edits and refactorings, made with Python's own parser and signatures. Each gives splices, or raises."""

import ast
import inspect
import random
from collections.abc import Callable
from typing import Any

Splice = tuple[int, int, str]
SCOPES = (ast.FunctionDef, ast.Lambda, ast.ClassDef)


class Program:
    """ASCII code, so that columns are offsets. Nothing past `limit` is edited, except by a rename."""

    def __init__(self, code: str, limit: int, names: dict[str, Any]) -> None:
        self.code, self.names, self.tree = code, names, ast.parse(code)
        self.starts = [0]
        for line in code.split("\n"):
            self.starts.append(self.starts[-1] + len(line) + 1)
        self.parents: dict[Any, Any] = {kid: node for node in ast.walk(self.tree) for kid in ast.iter_child_nodes(node)}
        self.open = [node for node in self.parents if hasattr(node, "end_lineno") and self.may_edit(node, limit)]

    def may_edit(self, node: Any, limit: int) -> bool:
        is_docstring = isinstance(getattr(self.statement(node), "value", None), ast.Constant) and isinstance(
            self.statement(node), ast.Expr
        )
        return self.span(node)[1] <= limit and not is_docstring and not self.around(node, ast.JoinedStr)

    def span(self, node: Any) -> tuple[int, int]:
        return self.starts[node.lineno - 1] + node.col_offset, self.starts[node.end_lineno - 1] + node.end_col_offset

    def text(self, node: Any) -> str:
        return self.code[slice(*self.span(node))]

    def swap(self, node: Any, text: str) -> list[Splice]:
        return [(*self.span(node), text)]

    def around(self, node: Any, kinds: Any) -> Any:
        parent = self.parents.get(node)
        return parent if parent is None or isinstance(parent, kinds) else self.around(parent, kinds)

    def statement(self, node: Any) -> Any:
        return node if isinstance(node, ast.stmt) else self.around(node, ast.stmt)

    def following(self, statement: Any) -> Any:
        body = self.parents[statement].body
        return body[body.index(statement) + 1]

    def pick(self, kinds: Any, test: Callable[[Any], Any] = lambda _: True) -> Any:
        return random.choice([node for node in self.open if isinstance(node, kinds) and test(node)])

    def assignment(self) -> Any:
        return self.pick(ast.Assign, lambda node: len(node.targets) == 1 and isinstance(node.targets[0], ast.Name))

    def uses(self, name: str, scope: Any = None) -> list[Any]:
        return [node for node in ast.walk(scope or self.tree) if isinstance(node, ast.Name) and node.id == name]

    def delete(self, statement: Any) -> list[Splice]:
        start, end = self.span(statement)
        if len(self.parents[statement].body) == 1 or self.code[end : end + 1] != "\n":
            return self.swap(statement, "pass")
        return [(start - statement.col_offset, end + 1, "")]

    def signature(self, call: Any) -> inspect.Signature:
        assert not any(isinstance(node, ast.Call) for node in ast.walk(call.func))
        assert not any(isinstance(node, ast.Starred) for node in call.args) and all(one.arg for one in call.keywords)
        return inspect.signature(eval(self.text(call.func), self.names))


def is_text(node: Any) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def number(p: Program) -> list[Splice]:
    node = p.pick(ast.Constant, lambda node: type(node.value) in (int, float))
    return p.swap(node, repr(node.value + 1 if isinstance(node.value, int) else node.value / 2 or 0.5))


def string(p: Program, test: Callable[[Any], Any] = lambda _: True) -> list[Splice]:
    node = p.pick(ast.Constant, lambda node: is_text(node) and test(node))
    return p.swap(node, repr(node.value + "2"))


def operator(p: Program) -> list[Splice]:
    node = p.pick((ast.BinOp, ast.Compare))
    start, end = p.span(node.left)[1], p.span(node.right if isinstance(node, ast.BinOp) else node.comparators[0])[0]
    old = p.code[start:end].strip("() \n")
    new = {">": "<", "<": ">=", ">=": ">", "<=": "<", "==": "!=", "&": "|", "+": "-", "-": "+", "*": "/", "/": "*"}[old]
    return [(start, end, p.code[start:end].replace(old, new))]


def flag(p: Program) -> list[Splice]:
    node = p.pick(ast.Constant, lambda node: isinstance(node.value, bool))
    return p.swap(node, repr(not node.value))


def other_function(p: Program) -> list[Splice]:
    others = {"mean": "median", "sum": "mean", "std": "var", "log": "sqrt", "min": "max", "head": "tail", "sin": "cos"}
    node = p.pick(ast.Attribute, lambda node: node.attr in others)
    end = p.span(node)[1]
    return [(end - len(node.attr), end, others[node.attr])]


def other_variable(p: Program) -> list[Splice]:
    own, name = p.assignment(), p.assignment().targets[0].id
    node = p.pick(ast.Name, lambda node: node.id == name and node.lineno > own.end_lineno)
    return p.swap(node, own.targets[0].id)


def swap_statements(p: Program) -> list[Splice]:
    first = p.pick((ast.Assign, ast.Expr, ast.AugAssign, ast.Import, ast.ImportFrom))
    second = p.following(first)
    return p.swap(first, p.text(second)) + p.swap(second, p.text(first))


def rename_definition(p: Program) -> list[Splice]:
    node = p.pick(ast.FunctionDef) if random.random() < 0.25 else p.assignment()
    end = p.span(node)[0] + len(f"def {node.name}") if isinstance(node, ast.FunctionDef) else p.span(node.targets[0])[1]
    return [(end, end, "_new")]


def makes_column(p: Program, node: Any) -> bool:
    parent = p.parents[node]
    if isinstance(parent, ast.Dict):
        return node in parent.keys and "DataFrame" in p.text(p.statement(node))
    return isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Store)


def drop_argument(p: Program) -> list[Splice]:
    node = p.pick((ast.Call, ast.List))
    given = sorted(node.elts if isinstance(node, ast.List) else [*node.args, *node.keywords], key=p.span)
    assert isinstance(node, ast.Call) or (isinstance(p.parents[node], ast.Subscript) and all(map(is_text, given)))
    at = random.randrange(1, len(given))
    return [(p.span(given[at - 1])[1], p.span(given[at])[1], "")]


def drop_step(p: Program) -> list[Splice]:
    node = p.pick(ast.Call, lambda node: isinstance(getattr(node.func, "value", None), (ast.Call, ast.Subscript)))
    return p.swap(node, p.text(node.func.value))


def rename_parameter(p: Program) -> list[Splice]:
    node = p.pick(ast.arg, lambda node: node.arg not in ("self", "cls"))
    start = p.span(node)[0]
    uses = p.uses(node.arg, p.around(node, SCOPES))
    return [(start, start, "new_"), *(one for use in uses for one in p.swap(use, f"new_{node.arg}"))]


def add_parameter(p: Program) -> list[Splice]:
    node = p.pick(ast.FunctionDef, lambda node: node.args.args and not node.args.defaults)
    end = p.span(node.args.args[-1])[1]
    return [(end, end, ", verbose")]


def rename_variable(p: Program) -> list[Splice]:
    own = p.assignment()
    name, scope = own.targets[0].id, p.around(own, SCOPES)
    assert not isinstance(scope, ast.ClassDef) and not name.startswith("__")
    assert all(getattr(node, "arg", None) != name for node in ast.walk(scope or p.tree) if isinstance(node, ast.arg))
    return [one for use in p.uses(name, scope) for one in p.swap(use, f"{name}_renamed")]


def flip_comparison(p: Program) -> list[Splice]:
    node = p.pick(ast.Compare, lambda node: len(node.ops) == 1)
    flipped = {"Gt": "<", "Lt": ">", "GtE": "<=", "LtE": ">=", "Eq": "==", "NotEq": "!="}[type(node.ops[0]).__name__]
    return p.swap(node, f"{p.text(node.comparators[0])} {flipped} {p.text(node.left)}")


def other_alias(p: Program) -> list[Splice]:
    node = p.pick(ast.alias, lambda node: node.name != "*" and (node.asname or "." not in node.name))
    old = node.asname or node.name
    spelt, new = (node.name, node.name) if node.asname and "." not in node.name else (f"{node.name} as other", "other")
    return p.swap(node, spelt) + [one for use in p.uses(old) for one in p.swap(use, new)]


def name_argument(p: Program) -> list[Splice]:
    call = p.pick(ast.Call, lambda node: node.args)
    parameter = list(p.signature(call).parameters.values())[len(call.args) - 1]
    assert parameter.kind == parameter.POSITIONAL_OR_KEYWORD
    start = p.span(call.args[-1])[0]
    return [(start, start, f"{parameter.name}=")]


def spell_default(p: Program) -> list[Splice]:
    call = p.pick(ast.Call, lambda node: node.args or node.keywords)
    given = {keyword.arg for keyword in call.keywords}
    parameter = random.choice(list(p.signature(call).parameters.values())[len(call.args) :])
    assert parameter.name not in given and type(parameter.default) in (int, float, bool, str, type(None))
    end = max(p.span(node)[1] for node in [*call.args, *call.keywords])
    return [(end, end, f", {parameter.name}={parameter.default!r}")]


def hoist_temporary(p: Program) -> list[Splice]:
    statement = p.pick((ast.Assign, ast.Expr, ast.Return), lambda node: isinstance(node.value, ast.Call))
    value = random.choice([*statement.value.args, *(keyword.value for keyword in statement.value.keywords)])
    assert isinstance(value, (ast.Call, ast.BinOp, ast.Subscript, ast.List))
    start = p.span(statement)[0]
    return [(start, start, f"hoisted = ({p.text(value)})\n{' ' * statement.col_offset}"), *p.swap(value, "hoisted")]


def inline_temporary(p: Program) -> list[Splice]:
    own = p.assignment()
    (use,) = (node for node in p.uses(own.targets[0].id, p.around(own, SCOPES)) if node is not own.targets[0])
    assert use in p.open and p.statement(use) is p.following(own)
    return p.delete(own) + p.swap(use, f"({p.text(own.value)})")


Maker = Callable[[Program], list[Splice]]

EDITS: dict[str, Maker] = {
    "number": number,
    "string": string,
    "operator": operator,
    "flag": flag,
    "other function": other_function,
    "other variable": other_variable,
    "delete statement": lambda p: p.delete(p.pick((ast.Assign, ast.Expr, ast.AugAssign, ast.FunctionDef, ast.If))),
    "delete assignment": lambda p: p.delete(p.assignment()),
    "delete import": lambda p: p.delete(p.pick((ast.Import, ast.ImportFrom))),
    "swap statements": swap_statements,
    "rename definition": rename_definition,
    "rename column": lambda p: string(p, lambda node: makes_column(p, node)),
    "drop argument": drop_argument,
    "drop step": drop_step,
    "rename parameter": rename_parameter,
    "add parameter": add_parameter,
}

REFACTORINGS: dict[str, Maker] = {
    "rename variable": rename_variable,
    "flip comparison": flip_comparison,
    "other alias": other_alias,
    "name argument": name_argument,
    "spell default": spell_default,
    "hoist temporary": hoist_temporary,
    "inline temporary": inline_temporary,
}


def spliced(code: str, splices: list[Splice]) -> str:
    for start, end, text in sorted(splices, reverse=True):
        code = code[:start] + text + code[end:]
    return code


def edited(p: Program, maker: Maker) -> str | None:
    for _ in range(8):
        try:
            code = spliced(p.code, maker(p))
            compile(code, "edit", "exec")
        except Exception:
            continue
        if ast.dump(ast.parse(code)) != ast.dump(p.tree):
            return code
    return None


def edits_of(p: Program, count: int) -> list[dict[str, Any]]:
    edits: dict[str, dict[str, Any]] = {}
    for _ in range(20 * count):
        is_refactoring = len(edits) % 3 == 2
        kind, maker = random.choice(list((REFACTORINGS if is_refactoring else EDITS).items()))
        if len(edits) < count and (code := edited(p, maker)):
            edits[code] = {"kind": kind, "isRefactoring": is_refactoring, "code": code}
    return list(edits.values())


def probed(p: Program, lines: list[int]) -> str:
    """The code with a statement that leaves a file behind, before the innermost statement on each line."""
    statements = sorted((node for node in p.parents if isinstance(node, ast.stmt)), key=p.span)
    found = {[node for node in statements if node.lineno <= line <= (node.end_lineno or 0)][-1] for line in lines}
    mark = 'open("reached", "w").close()'

    def marked(node: Any) -> list[Splice]:
        if isinstance(node, ast.If):
            return p.swap(node.test, f"{mark} or ({p.text(node.test)})")
        return [(p.span(node)[0], p.span(node)[0], f"{mark}\n{' ' * node.col_offset}")]

    return spliced(p.code, [splice for node in found for splice in marked(node)])
