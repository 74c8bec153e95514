// Reads bodies (kind, position, velocity), steps them in a closed room and prints where they end.
#include <box2d/box2d.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    b2World world({0, -10});
    b2BodyDef fixed;
    b2Body *room = world.CreateBody(&fixed), *last = room;
    b2Vec2 corners[] = {{-60, 0}, {-60, 50}, {60, 50}, {60, 0}};
    b2ChainShape walls;
    walls.CreateLoop(corners, 4);
    room->CreateFixture(&walls, 0);
    b2PolygonShape box;
    box.SetAsBox(0.5, 0.5);
    b2CircleShape ball;
    ball.m_radius = 0.5;

    b2BodyDef def;
    def.type = b2_dynamicBody;
    b2Vec2 &at = def.position, &speed = def.linearVelocity;
    for (char kind[16]; scanf("%15s %f %f %f %f", kind, &at.x, &at.y, &speed.x, &speed.y) == 5;) {
        def.bullet = !strcmp(kind, "bullet");
        b2Body *body = world.CreateBody(&def);
        if (def.bullet || !strcmp(kind, "ball"))
            body->CreateFixture(&ball, 20);
        else
            body->CreateFixture(&box, 1);
        if (!strcmp(kind, "pin") || !strcmp(kind, "link")) {
            b2RevoluteJointDef joint;
            joint.Initialize(!strcmp(kind, "pin") ? room : last, body, at - b2Vec2(0.5, 0));
            world.CreateJoint(&joint);
        }
        last = body;
    }
    for (int steps = atoi(argv[1]); steps > 0; steps--)
        world.Step(1 / 60.0f, 8, 3);
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext())
        printf("%.2f %.2f\n", body->GetPosition().x, body->GetPosition().y);
}
