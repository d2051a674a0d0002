from tests.compressors.support import draft, view
from tests.pinned_views import cases
from tests.support import hook

START = "Terraform will perform the following actions:\n\n"
UPDATE = """\
  # aws_ecs_service.api will be updated in-place
  ~ resource "aws_ecs_service" "api" {
        id   = "arn:one"
        tags = {
            "Team" = "shop"
        }
      ~ note = <<-EOT
            kept = "context"
            # (1 unchanged attribute hidden)
          + added
        EOT
        # (9 unchanged attributes hidden)

      ~ env {
            name  = "PORT"
          ~ value = "80" -> "81"
        }
    }

"""


def resource(name, said, sign, *attributes):
    body = "".join(f"      {line}\n" for line in attributes)
    return f'  # {name} {said}\n{sign:>3} resource "x" "y" {{\n{body}    }}\n\n'


def test_unchanged_attributes_go_but_not_what_places_a_change():
    body = view("terraform", START + UPDATE).body
    assert body.startswith("[left out: unchanged attributes]")
    gone = [line.strip() for line in UPDATE.split("\n") if line not in body.split("\n")]
    assert [line for line in gone if line] == [
        'id   = "arn:one"',
        "tags = {",
        '"Team" = "shop"',
        "# (9 unchanged attributes hidden)",
    ]


def test_an_import_keeps_its_attributes():
    plan = START + resource("x.y", "will be imported", "", '  id = "i-123"')
    assert "i-123" in view("terraform", plan).body


def test_a_long_plan_names_every_resource_and_says_what_forces_a_replacement():
    sizes = [f'+ size_{n} = "{n}"' for n in range(20)]
    blocks = [resource(f"x.new[{n}]", "will be created", "+", *sizes) for n in range(150)]
    forced = '~ zone = "a" -> "b" # forces replacement'
    blocks[70] = resource('x.db["a b"]', "must be replaced", "-/+", *sizes, forced)
    blocks[90] = resource("x.old (deposed object 1f)", "will be destroyed", "-", "- id = 1")
    body = view("terraform", START + "".join(blocks)).body
    assert body.startswith('[the plan destroys x.old (deposed object 1f); replaces x.db["a b"]]')
    assert forced in body
    assert all(block.split("\n")[0] in body for block in blocks)
    assert body.count("size_7") < 50


def test_a_step_that_never_finished_stays():
    steps = (
        "x.a: Creating...\nx.b: Destroying... [id=2]\nx.a: Still creating... [10s elapsed]\n"
        "x.b: Destruction complete after 1s\nx.b: Creating...\nx.a: Creation complete after 12s\n"
        "x.b: Still creating... [10s elapsed]"
    )
    assert view("terraform", steps).body.split("\n")[1:] == steps.split("\n")[3:]


def test_units_of_terragrunt_are_kept_apart():
    said = [("app", "x.a: Creating..."), ("db", "x.a: Creation complete after 1s")]
    text = "\n".join(f"10:00:00.123 STDOUT [{unit}] tofu: {line}" for unit, line in said)
    assert view("terraform", text).body == text


def test_a_plan_that_looks_like_source_is_still_read():
    lines = ["~ a = {", "    ~ b = 1 -> 2", "  }"] * 9
    plan = START + "".join(resource(f"x.n{n}", "will be updated", "~", *lines) for n in range(90))
    result = hook(plan, "terraform plan")
    assert (result.content_kind, result.compressor) == ("code", "terraform")


def test_lines_that_a_search_chose_stay():
    lines = "".join(f"x.n{n}: Refreshing state... [id={n * 7919}]\n" for n in range(30))
    assert hook(lines, "terraform plan").compressor == "terraform"
    assert hook(lines, "terraform plan | grep Refreshing").compressor != "terraform"


def test_declines_another_tool_with_a_like_line():
    assert draft("terraform", "db: Creating...\n" + "step done\n" * 9) is None


def test_a_plan_after_a_diff_is_read():
    diff = "diff --git a/a.tf b/a.tf\n--- a/a.tf\n+++ b/a.tf\n@@ -1 +1 @@\n-size = 1\n+size = 2\n"
    text = hook(diff + cases.load("terraform/plan").call.output, "git diff; tofu plan").text
    assert text.index("+size = 2") < text.index("[the plan destroys")
