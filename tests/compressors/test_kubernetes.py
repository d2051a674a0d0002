from tests.compressors.support import draft, view
from tests.pinned_views import cases
from tests.support import hook


def pod(name, reason="Started", limits="    limits:\n      cpu: 1\n"):
    settings = "".join(f"    setting{n}: value number {n}\n" for n in range(30))
    return (
        f"---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\nspec:\n  app: {name}\n"
        f"  resources:\n{limits}{settings}status:\n  state:\n    reason: {reason}\n"
    )


def sections(pods):
    body = hook("".join(pods), "kubectl get pods -o yaml").body
    return {part.split("\n")[0]: part for part in body.split("\n  name: ")[1:]}


def test_managed_fields_and_the_last_applied_copy_go():
    original = cases.load("kubernetes/managed-fields-asked-for").call.output
    body = view("kubernetes", original).body
    assert "manager:" not in body
    assert '{"apiVersion"' not in body
    assert original[original.index("\n  name: demo-shop") :].strip() in body


def test_keys_of_those_names_stay_in_an_objects_data():
    text = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  b: |\n    metadata:\n"
    text += "      managedFields:\n" + "      - manager: someone or other\n" * 20
    assert view("kubernetes", text).body == text.rstrip()


def test_every_object_is_named_and_each_that_differs_shows_how():
    pods = [pod(f"web-{n}", "Wedged" if n in (0, 30, 31) else "Started") for n in range(60)]
    shown = sections(pods)
    assert len(shown) == 60
    assert [name for name in shown if "Wedged" in shown[name]] == ["web-0", "web-30", "web-31"]
    assert "setting29" in shown["web-1"]
    assert "lines like Pod web-1" in shown["web-2"]


def test_an_object_that_lacks_a_field_is_not_called_alike():
    pods = [pod(f"web-{n}") for n in range(60)]
    pods[40] = pod("web-40", limits="")
    assert "like Pod" not in sections(pods)["web-40"]


def test_an_error_among_objects_stays():
    pods = [pod(f"web-{n}") for n in range(60)]
    pods[33] += 'Error from server (NotFound): pods "web-x" not found\n'
    assert '"web-x" not found' in sections(pods)["web-33"]


def test_declines_text_that_quotes_a_manifest():
    assert draft("kubernetes", "Some advice.\n" * 9 + "apiVersion: v1\nkind: Pod\n") is None
    assert draft("kubernetes", "apiVersion: v2\nname: a chart\n") is None
